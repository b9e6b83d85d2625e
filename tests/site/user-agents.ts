const CHROME = 'AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36';
const SAFARI = 'AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Safari/605.1.15';

export const USER_AGENTS = {
  /** Also what Apple Silicon and an iPad send. */
  mac: `Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) ${SAFARI}`,
  windows: `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${CHROME}`,
  linux: 'Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0',
  linuxOnArm: `Mozilla/5.0 (X11; Linux aarch64) ${CHROME}`,
  android: `Mozilla/5.0 (Linux; Android 14) ${CHROME}`,
  iPhone: `Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) ${SAFARI}`,
  chromebook: `Mozilla/5.0 (X11; CrOS x86_64 14541.0.0) ${CHROME}`,
};

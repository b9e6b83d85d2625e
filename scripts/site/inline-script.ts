import { join } from 'node:path';
import { build, type Plugin } from 'vite';
import { SOURCE_DIR } from './locations.ts';

/** The site's one inline script. No setting reaches it, so one CSP hash serves every deployment. */
export async function inlineScript(): Promise<string> {
  const result = await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    build: {
      write: false,
      lib: { entry: join(SOURCE_DIR, 'app', 'before-paint.ts'), formats: ['iife'], name: 'beforePaint' },
    },
  });
  const [bundle] = [result].flat();
  if (!bundle || !('output' in bundle)) throw new Error('The inline script was not built.');
  return bundle.output[0].code.trim();
}

export const inlineBeforePaint = (): Plugin => ({
  name: 'inline-before-paint',
  async transformIndexHtml(html) {
    const script = await inlineScript();
    return html.replace('<!--before-paint-->', () => `<script>${script}</script>`);
  },
});

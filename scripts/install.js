// Installs the packages if any is missing or has another version than the lock file's.
// Plain JavaScript, since Node 24 is one of those packages.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

const isInstalled = ([folder, { version }]) =>
  existsSync(`${folder}/package.json`) && readJson(`${folder}/package.json`).version === version;

const required = Object.entries(readJson('package-lock.json').packages).filter(
  ([folder, { optional }]) => folder !== '' && !optional,
);

// To install a git URL globally, npm links its temporary clone in place of the package, and then deletes the clone.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error(
    'error: npm cannot build a git URL for a global install. Run: npm install -g "./$(npm pack -s <git URL>)"',
  );
  process.exit(1);
}

// npm's own install ends by running this script again, through `prepare`.
if (!process.env.COLD_OPEN_INSTALLING && !required.every(isInstalled)) {
  console.error('Installing packages. The first time takes a minute or two.');
  // Overrides the outer npm command's flags: this install is never global, partial or a dry run.
  const flags = '--include=dev --no-save --no-global --no-dry-run --prefix=. --loglevel=error';
  const { status } = spawnSync(`npm install ${flags}`, {
    shell: true,
    stdio: ['ignore', process.stderr, process.stderr],
    env: { ...process.env, COLD_OPEN_INSTALLING: 'true' },
  });
  if (status !== 0) process.exit(status ?? 1);
}

if (Number.parseInt(process.versions.node) < 24 && !existsSync('node_modules/.bin/node')) {
  console.error(
    'error: Node 24 was not unpacked, as install scripts are off. Run: npm rebuild node --no-ignore-scripts',
  );
  process.exit(1);
}

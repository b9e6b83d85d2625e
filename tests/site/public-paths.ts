import { parseSettings } from '#ports/settings.ts';
import { listPages } from '#src/app/pages.ts';

export const PUBLIC_PATHS = listPages(parseSettings({}).brand)
  .filter(({ kind }) => kind === 'public')
  .map(({ path }) => path);

export const htmlFileOf = (path) => (path === '/' ? 'index.html' : `${path.slice(1)}.html`);

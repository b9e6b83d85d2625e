export const PUBLIC_PATHS = [
  '/',
  '/editor',
  '/quill',
  '/pricing',
  '/about',
  '/support',
  '/license',
  '/privacy',
  '/coming-soon',
  '/studio/download',
  '/studio/download-mac',
  '/studio/download-windows',
  '/studio/download-linux',
  '/studio/download-success',
];

export const htmlFileOf = (path) => (path === '/' ? 'index.html' : `${path.slice(1)}.html`);

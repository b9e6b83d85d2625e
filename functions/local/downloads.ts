import { Hono } from 'hono';
import { BUILD_PATHS } from '#ports/client/download.ts';
import { parseSettings, type Brand } from '#ports/settings.ts';

/** The desktop builds are made elsewhere, so each link at the default download base gives a note that says so. */
export function downloads({ suiteName, editorName }: Brand): Hono {
  const app = new Hono();
  const { downloadBase } = parseSettings({});
  for (const [build, path] of Object.entries(BUILD_PATHS)) {
    const note =
      `This file stands in for the ${build} build of ${suiteName} ${editorName}.\n\n` +
      'The desktop builds are not part of this project. To link to real ones, set "downloadBase" in settings.json.\n';
    const headers = { 'content-disposition': `attachment; filename="${build}-build.txt"`, 'cache-control': 'no-store' };
    app.get(`${downloadBase}/${path}`, (context) => context.text(note, 200, headers));
  }
  return app;
}

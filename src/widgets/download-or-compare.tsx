import { paths } from '#core/domain/paths.ts';
import { brand } from '#src/settings.ts';
import { ButtonLink } from '#src/ui/button.tsx';
import { Actions } from '#src/ui/hero.tsx';
import { DownloadLink } from './download-link.tsx';

/** The two ways on from the end of a landing page. */
export const DownloadOrCompare = () => (
  <Actions>
    <DownloadLink>Download {brand.editorName}</DownloadLink>
    <ButtonLink to={paths.pricing} variant="outline">
      Compare plans
    </ButtonLink>
  </Actions>
);

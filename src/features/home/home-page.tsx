import { Page } from '#src/ui/page.tsx';
import { PageHeading } from '#src/ui/page-heading.tsx';

export default function HomePage() {
  return (
    <Page>
      <PageHeading slug="Fade in:" title="Start in the middle of the scene." />
    </Page>
  );
}

import { useEffect, useRef, type ReactNode } from 'react';
import { PageHeading } from '#src/ui/page-heading.tsx';
import { Page } from '#src/ui/page.tsx';
import { Sheet } from '#src/ui/sheet.tsx';
import classes from '#src/widgets/form/form.module.css';

interface AuthPageProps {
  slug: string;
  title: string;
  /** Stands under the sheet. */
  footer?: ReactNode;
  children: ReactNode;
}

/** One sheet under a heading. A new title is a new step, and takes the focus as a new page would. */
export function AuthPage({ slug, title, footer, children }: AuthPageProps) {
  const heading = useRef<HTMLDivElement>(null);
  const shownTitle = useRef(title);
  useEffect(() => {
    if (shownTitle.current !== title) heading.current?.focus();
    shownTitle.current = title;
  }, [title]);

  return (
    <Page width="narrow">
      <div ref={heading} tabIndex={-1} className={classes.announced}>
        <PageHeading slug={slug} title={title} size="small" />
      </div>
      <Sheet>
        <div className={classes.column}>{children}</div>
      </Sheet>
      {footer && <p className={classes.footer}>{footer}</p>}
    </Page>
  );
}

export const SmallPrint = ({ children }: { children: ReactNode }) => <p className={classes.small}>{children}</p>;

/** Two things of equal weight, side by side where there is room. */
export const Pair = ({ children }: { children: ReactNode }) => <div className={classes.pair}>{children}</div>;

import { Tooltip } from '@mantine/core';
import { useUseCases } from '#src/app/hooks.ts';
import { useNewTab } from '../parts/use-new-tab.ts';
import classes from './receipt.module.css';

/** A receipt's address comes from the provider and expires, so it is fetched by the click that wants it. */
export function Receipt({ stripeSessionId }: { stripeSessionId: string }) {
  const { findReceipt } = useUseCases();
  const { open, busy, error, url } = useNewTab(() => findReceipt(stripeSessionId));

  if (url) {
    return (
      <a href={url} target="_blank" rel="noreferrer">
        Open receipt
      </a>
    );
  }
  return (
    <>
      <Tooltip label={error} disabled={!error} multiline maw={260} events={{ hover: true, focus: true, touch: true }}>
        <button type="button" className={classes.receipt} aria-busy={busy} onClick={open}>
          {error ? 'N/A' : busy ? 'Opening…' : 'View receipt'}
        </button>
      </Tooltip>
      {error && (
        <span role="alert" className="visually-hidden">
          {error}
        </span>
      )}
    </>
  );
}

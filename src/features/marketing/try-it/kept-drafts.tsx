import { Notice } from '#src/ui/notice.tsx';
import { SAMPLE_DRAFT, type DeskState } from './desk.ts';
import type { Draft } from './draft-store.ts';
import classes from './try-it.module.css';

const NOT_STORED = {
  blocked: 'This browser blocks storage for this site.',
  full: 'This browser’s storage for this site is full. Deleting earlier drafts makes room.',
  removed: 'This draft was deleted or changed in another tab.',
};

const LABEL_LENGTH = 60;

const firstWords = ({ text }: Draft) => text.trimStart().slice(0, LABEL_LENGTH).replace(/\s+/g, ' ');

const timeOf = ({ changedAt }: Draft) =>
  new Date(changedAt).toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'short' });

/** Says so when something on the page would not survive a reload. */
export function StorageWarning({ keeping, atRisk }: DeskState) {
  if (keeping === 'stored' && !atRisk) return null;
  return (
    <Notice tone="warning">
      {keeping === 'stored'
        ? 'An earlier draft could not be stored, and will be gone when you reload or close the tab. Bring it back and save it as a file.'
        : `${NOT_STORED[keeping]} The text as it stands here will be gone when you reload or close the tab, so save it as a file.`}
    </Notice>
  );
}

interface KeptDraftsProps {
  drafts: DeskState;
  onBringBack: (draft: Draft) => void;
  onDelete: (draft: Draft) => void;
  onClear: () => void;
}

export function KeptDrafts({
  drafts: { current, keeping, earlier, atRisk },
  onBringBack,
  onDelete,
  onClear,
}: KeptDraftsProps) {
  return (
    <div className={classes.kept}>
      <p className={classes.hint}>
        Type, or drop a .fountain or .txt file here. The text never leaves your browser.{' '}
        {keeping === 'stored' &&
          !atRisk &&
          'What you type is kept in this browser’s storage until you or the browser clear it, and anyone who uses this browser can read it.'}
      </p>
      {earlier.length > 0 && (
        <details>
          <summary>Earlier drafts ({earlier.length})</summary>
          <ul aria-label="Earlier drafts">
            {earlier.map((draft) => (
              <li key={draft.key}>
                <span>
                  <bdi translate="no">{firstWords(draft)}</bdi>
                  <span className={classes.hint}>
                    {draft.fileName}, {timeOf(draft)}
                    {!draft.stored && ', not stored'}
                  </span>
                </span>
                <button type="button" className="link-button" onClick={() => onBringBack(draft)}>
                  Bring back<span className="visually-hidden"> {firstWords(draft)}</span>
                </button>
                <button
                  type="button"
                  className="link-button"
                  onClick={() => confirm(`Delete “${firstWords(draft)}” for good?`) && onDelete(draft)}
                >
                  Delete<span className="visually-hidden"> {firstWords(draft)}</span>
                </button>
              </li>
            ))}
          </ul>
        </details>
      )}
      {(current !== SAMPLE_DRAFT || earlier.length > 0) && (
        <button
          type="button"
          className="link-button"
          onClick={() => confirm('Delete this text and every earlier draft from this browser for good?') && onClear()}
        >
          Clear all drafts
        </button>
      )}
    </div>
  );
}

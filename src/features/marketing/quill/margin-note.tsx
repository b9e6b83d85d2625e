import { brand } from '#src/settings.ts';
import styles from './margin-note.module.css';

/** A line struck out and its rewrite, as a script editor would mark them. */
export function MarginNote() {
  return (
    <figure className={`${styles.page} real-paper`} translate="no">
      <p className={styles.cue}>TEO</p>
      <p>
        <del>I feel guilty because I never visited him, and now it is too late.</del>
      </p>
      <p>
        <ins>It’s a forty-minute crossing. I never had forty minutes.</ins>
      </p>
      <figcaption>An example of what to ask {brand.assistantName} for</figcaption>
    </figure>
  );
}

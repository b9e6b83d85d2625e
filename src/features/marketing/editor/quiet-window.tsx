import styles from './quiet-window.module.css';

/** A scene in mid-sentence, with nothing else in view. */
export function QuietWindow() {
  return (
    <figure className={styles.window} aria-label="An example scene being written" translate="no">
      <p>
        <b>INT. LOST PROPERTY - LATER</b>
      </p>
      <p>Rain on the skylight. Teo sits on an unclaimed cello case, filling in a form.</p>
      <p className={styles.speech}>
        <span>TEO</span> It wants his estimated value.
      </p>
      <p className={`${styles.speech} ${styles.current}`}>
        <span>ODILE</span> Most people put “sentimental”
      </p>
    </figure>
  );
}

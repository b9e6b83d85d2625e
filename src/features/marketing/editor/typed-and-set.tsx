import { parseFountain } from '#core/domain/fountain/parse.ts';
import { NEXT_SCENE } from '../home/lost-property.ts';
import { ScriptPage } from '../script/script-page.tsx';
import styles from './typed-and-set.module.css';

const ELEMENTS = parseFountain(NEXT_SCENE);

/** The same few lines as Fountain text and as a formatted page. */
export function TypedAndSet() {
  return (
    <div className={styles.pair}>
      <figure>
        <figcaption>In Fountain</figcaption>
        <pre translate="no">{NEXT_SCENE}</pre>
      </figure>
      <figure>
        <figcaption>On the page</figcaption>
        <ScriptPage elements={ELEMENTS} />
      </figure>
    </div>
  );
}

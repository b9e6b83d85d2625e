import { parseFountain } from '#core/domain/fountain/parse.ts';
import { ElementView } from '../script/element-view.tsx';
import { ScriptSheet } from '../script/script-page.tsx';
import { SCENE } from './lost-property.ts';
import styles from './script-stack.module.css';

const ELEMENTS = parseFountain(SCENE);
const REVISED = ELEMENTS.findLast(({ type }) => type === 'speech');

/** Page one of a script, held by its brads, with earlier revisions showing underneath. */
export function ScriptStack() {
  return (
    <figure className={`${styles.stack} real-paper`} aria-label="An example page of screenplay">
      <div className={styles.earlier} />
      <div className={styles.top}>
        <p className={styles.header}>
          <span>“Lost Property”</span>
          <span>1.</span>
        </p>
        <ScriptSheet>
          {ELEMENTS.map((element) => (
            <div key={element.line} className={element === REVISED ? styles.revised : undefined}>
              <ElementView element={element} />
            </div>
          ))}
        </ScriptSheet>
      </div>
    </figure>
  );
}

import { Link } from 'react-router-dom';
import { paths } from '#core/domain/paths.ts';
import { brand } from '#src/settings.ts';
import styles from './top-bar.module.css';

/** The name, with the asterisk that marks a revised line in a script's margin. */
export function Logo() {
  return (
    <Link className={styles.logo} to={paths.home}>
      {brand.suiteName}
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M12 2v20M3.3 7l17.4 10M20.7 7L3.3 17" />
      </svg>
    </Link>
  );
}

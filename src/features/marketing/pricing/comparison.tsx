import { TIER_CREDITS } from '#core/domain/plans.ts';
import styles from './comparison.module.css';
import { ANNUAL, MONTHLY, PACK_OFFER, price } from './offer.ts';

const PLAN_NAMES = ['Free', MONTHLY.name, ANNUAL.name];

const ROWS = [
  ['Price', price(0), `${price(MONTHLY.amountCents)} a month`, `${price(ANNUAL.amountCents)} a year`],
  ['Credits each month', TIER_CREDITS.free, TIER_CREDITS.pro, TIER_CREDITS.pro],
  ['Fountain and Final Draft', 'Yes', 'Yes', 'Yes'],
  ['All models', 'In the trial', 'Yes', 'Yes'],
  ['Unlimited projects', 'No', 'Yes', 'Yes'],
  ['Add-on credits', 'No', PACK_OFFER, PACK_OFFER],
  ['Priority support', 'No', 'No', 'Yes'],
] as const;

export function Comparison() {
  return (
    <table className={styles.table}>
      <caption className="visually-hidden">The three plans compared</caption>
      <thead>
        <tr>
          {['Plan', ...PLAN_NAMES].map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {ROWS.map(([feature, ...values]) => (
          <tr key={feature}>
            <th scope="row">{feature}</th>
            {values.map((value, column) => (
              <td key={PLAN_NAMES[column]}>{value}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

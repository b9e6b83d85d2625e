import { brand } from '#src/settings.ts';
import { Sheet } from '#src/ui/sheet.tsx';
import styles from './exchange.module.css';
import type { Job } from './jobs.ts';

/** A request and its reply on a sheet of revision paper. A brief one has the job's name and the first reply only. */
export function Exchange({ job, brief = false }: { job: Job; brief?: boolean }) {
  return (
    <Sheet tint={job.tint} className={styles.exchange}>
      <div className={styles.top}>
        {brief && <h3>{job.name}</h3>}
        <p className={styles.stamp}>Example</p>
      </div>
      <dl>
        <dt>You</dt>
        <dd>{job.request}</dd>
        <dt>{brand.assistantName}</dt>
        {job.replies.slice(0, brief ? 1 : undefined).map((reply) => (
          <dd key={reply} className={styles.reply}>
            {reply}
          </dd>
        ))}
      </dl>
    </Sheet>
  );
}

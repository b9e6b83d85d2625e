import { consents, untyped, userSubscriptions } from '#ports/collections.ts';
import { messageOf } from '#ports/errors.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { readBookkeeping } from '../accounts/bookkeeping.ts';
import { inboxKey } from '../accounts/inboxes.ts';
import { pagesOf } from '../kit/pages.ts';
import { inBatches } from '../kit/work-through-due.ts';
import { auditAccount } from './audit-account.ts';
import { auditInbox, readCodeUses, type InboxAccounts } from './audit-inbox.ts';
import { auditCustomer, auditStrayPayment } from './audit-provider.ts';
import { mismatch, NO_PROBLEMS, type AuditReport, type Problems } from './audit-report.ts';

export type { AuditReport } from './audit-report.ts';

/** Walks our accounts, their inboxes, and the provider's records. Reads only. What it cannot check is a mismatch. */
export const audit =
  (ports: ServerPorts) =>
  async (onProgress?: (soFar: AuditReport) => void): Promise<AuditReport> => {
    const report: AuditReport = { accounts: 0, customers: 0, payments: 0, mismatches: [], notices: [] };

    async function record(uid: string, checking: Promise<Problems>, subject = ''): Promise<void> {
      const found = await checking.catch((error) => mismatch(`Could not be checked: ${subject}${messageOf(error)}`));
      report.mismatches.push(...found.mismatches.map((problem) => ({ uid, problem })));
      report.notices.push(...found.notices.map((problem) => ({ uid, problem })));
      onProgress?.(report);
    }

    async function walkProvider(): Promise<Problems> {
      const listed = new Set<string | null>();
      let page = await ports.payments.listCustomers(null);
      for (let last = page.at(-1); last; last = page.at(-1)) {
        await inBatches(page, (customer) => {
          listed.add(customer.id);
          report.customers++;
          return record(customer.uid ?? '', auditCustomer(ports, customer), `the customer ${customer.id}. `);
        });
        page = await ports.payments.listCustomers(last.id);
      }
      let after: string | null = null;
      do {
        const { payments, next } = await ports.payments.listPayments(after);
        report.payments += payments.length;
        const strays = payments.filter(({ customerId }) => !listed.has(customerId));
        await inBatches(strays, (payment) => record('', auditStrayPayment(ports, payment), `${payment.id}. `));
        after = next;
      } while (after !== null);
      return NO_PROBLEMS;
    }

    const inboxes = new Map<string, InboxAccounts>();
    const inboxAt = (key: string) => {
      const inbox: InboxAccounts = inboxes.get(key) ?? { uids: [], deleted: new Map() };
      inboxes.set(key, inbox);
      return inbox;
    };
    const present = new Set<string>();

    async function checkAccount(uid: string): Promise<Problems> {
      const problems = await auditAccount(ports, uid);
      const { address } = await readBookkeeping(ports.store, uid);
      inboxAt(address ? inboxKey(ports.ids, address.email) : uid).uids.push(uid);
      return problems;
    }

    /** A consent outlives its account, and is named after its checkout, which has the address. */
    async function noteDeletedBuyer(uid: string, consentId: string): Promise<Problems> {
      const email = await ports.payments.findCheckoutEmail(consentId);
      if (email) inboxAt(inboxKey(ports.ids, email)).deleted.set(email, uid);
      return NO_PROBLEMS;
    }

    async function walkConsents(): Promise<Problems> {
      for await (const page of pagesOf(ports.store, consents)) {
        const orphans = page.filter(({ data }) => !present.has(data.uid));
        await inBatches(orphans, ({ id, data }) => record(data.uid, noteDeletedBuyer(data.uid, id), 'its checkout. '));
      }
      return NO_PROBLEMS;
    }

    async function walkInboxes(): Promise<Problems> {
      const inboxesOfCheckout = await readCodeUses(ports);
      await inBatches([...inboxes], ([key, { uids: found, deleted }]) => {
        const uids = found.toSorted();
        const [uid = ''] = [...uids, ...deleted.values()];
        return record(uid, auditInbox(ports, key, { uids, deleted }, inboxesOfCheckout), 'its inbox. ');
      });
      return NO_PROBLEMS;
    }

    for await (const page of pagesOf(ports.store, untyped(userSubscriptions.path))) {
      await inBatches(page, ({ id }) => {
        report.accounts++;
        present.add(id);
        return record(id, checkAccount(id));
      });
    }
    await record('', walkConsents(), 'the consents. ');
    await record('', walkInboxes(), 'the inboxes. ');
    await record('', walkProvider(), 'the provider’s customers and payments. ');
    return report;
  };

import { Link } from 'react-router-dom';
import { paths } from '#core/domain/paths.ts';
import { brand, settings } from '#src/settings.ts';
import { DATA_RIGHTS } from './data-rights.tsx';
import { LegalDocument, OperatorAddress, type Clause } from './legal-document.tsx';

const { suiteName, editorName, assistantName, operatorName } = brand;

const SUMMARY = [
  'Your scripts are not stored on our servers.',
  `What you give ${assistantName} may go to third-party language-model providers, and its responses may be stored for debugging.`,
  'The desktop app’s telemetry is required. Usage analytics are your choice.',
  'You can download your data or delete your account yourself.',
];

const CLAUSES: Clause[] = [
  {
    id: 'scope',
    title: 'Who we are',
    body: (
      <>
        <p>
          {operatorName} (“we”) operates {suiteName}: the {editorName} desktop editor, the {assistantName} writing
          assistant and this website. This policy says what each of them collects, why, and what you can do about it.
          The <Link to={paths.license}>license agreement</Link> has the terms of use. We are the controller of your
          personal data:
        </p>
        <OperatorAddress />
      </>
    ),
  },
  {
    id: 'scripts',
    title: 'Your scripts and the AI',
    body: (
      <>
        <p>You own your content, and your script data is not stored on our servers.</p>
        <p>
          When you ask {assistantName} for help, your content may be sent to third-party language-model providers to
          produce the answer. AI responses may be stored for debugging, and a response can repeat words from your
          request. The servers that count your credits learn that you made a request and of what kind, never its text.
        </p>
        <p>
          What you type or open on the <Link to={paths.editor}>{editorName} page</Link> of this site never leaves your
          browser.
        </p>
      </>
    ),
  },
  {
    id: 'telemetry',
    title: 'Required telemetry',
    body: (
      <>
        <p>
          The desktop app sends the following under an anonymized telemetry ID. This telemetry is required and cannot be
          disabled.
        </p>
        <ul>
          <li>Crash reports</li>
          <li>The app’s version and your platform</li>
          <li>Performance data</li>
        </ul>
        <p>
          You may ask for deletion of your anonymized telemetry ID. The{' '}
          <Link to={`${paths.support}#telemetry`}>support page</Link> says how.
        </p>
      </>
    ),
  },
  {
    id: 'analytics',
    title: 'Optional usage analytics',
    body: (
      <p>
        The desktop app collects anonymized usage analytics only with your consent. You can turn them on or off at any
        time in the app’s settings.
      </p>
    ),
  },
  {
    id: 'stored',
    title: 'What this site stores',
    body: (
      <ul>
        <li>
          <strong>Your profile,</strong> to sign you in: your email address, name and photo link, how you sign in, a
          hash of your password if you have one, and when the profile was created and changed.
        </li>
        <li>
          <strong>Your plan and credits,</strong> to give you what you paid for: your subscription, your balances, your
          IDs at the payment provider, and the history of credits granted and used.
        </li>
        <li>
          <strong>Your time zone,</strong> as your browser or the app reports it, to count your days and to date our
          emails. We keep the first and the latest, and the days on which a change put your clock forward.
        </li>
        <li>
          <strong>Your consent to automatic renewal,</strong> with its wording and time, and any statement that you make
          under Cancel or withdraw, with your name and address.
        </li>
        <li>
          <strong>The emails we send you</strong> about your account, your payments and your credits, and which of them
          you turned off. They hold no tracker.
        </li>
        <li>
          <strong>A new email address that you ask for,</strong> with a hash of its link, for eight days. We keep your
          old addresses until you delete your account, so that support can find it for someone who writes from one. An
          address that our staff set for you also stays in the log of their actions.
        </li>
        <li>
          <strong>A one-way hash of each email address that you have confirmed,</strong> so that each inbox gets one
          trial, one allowance of Free credits, and each promotion code once. For a day, a hash of any address that we
          email limits how often we do.
        </li>
        <li>
          <strong>Your devices,</strong> so that you can tell them apart and sign one out: each computer’s name, its
          system, the app’s version, and when it was signed in and last used. Signing a device out in{' '}
          <Link to={paths.settings}>Settings</Link> deletes its record, and so does deleting your account.
        </li>
        <li>
          <strong>Desktop sign-in attempts,</strong> with the computer’s name, system and app version. They expire
          within minutes, and are deleted after about an hour.
        </li>
        <li>
          <strong>What our staff did to your account,</strong> such as a refund, with who did it, when and why. A refund
          that is under way is noted with its payment and amount until it is finished, even if you delete the account
          meanwhile.
        </li>
        <li>
          <strong>Daily totals of our business,</strong> such as sign-ups, revenue and credits used, which name nobody.
          So that nothing is counted twice, we note beside your account what of it has been counted.
        </li>
        <li>
          <strong>Download counts,</strong> per day and build of the app. They hold nothing about who downloaded it.
        </li>
        <li>
          <strong>Counts of your recent requests,</strong> to limit abuse.
        </li>
        <li>
          <strong>Server logs,</strong> to find faults. They can hold your IP address and your user ID.
        </li>
        <li>
          <strong>Your waitlist entry,</strong> if you join: your email address, the time, the page’s address and query,
          and the page that referred you. We write to you once, when we open. Under a one-way hash of your address we
          note whether that mail went out, and whether you unsubscribed.
        </li>
      </ul>
    ),
  },
  {
    id: 'browser',
    title: 'What your browser keeps',
    body: (
      <>
        <p>
          This site keeps your sign-in, your choice of light or dark, whether you skip the waitlist, a promotion code
          until you buy, how your last desktop sign-in ended, the page to return to after a password reset, whether its
          fonts have been fetched, and whether you have seen a one-time notice in your browser’s storage. Signing out
          removes the sign-in. Clearing the site’s data removes all of it. At checkout, Stripe sets its own cookies to
          prevent fraud.
        </p>
        <p>
          What you type on the <Link to={paths.editor}>{editorName} page</Link>, and the file that you have open there,
          are kept in your browser’s storage as drafts. They are never sent to us, and anyone who uses your browser can
          read them. “Clear all drafts” on that page removes them. Signing out or deleting your account does not.
        </p>
        <p>
          The email address and name that you type in the sign-in, sign-up, password reset and waitlist forms, and the
          plan that you chose for the waitlist, are kept in that tab until you sign in, join or close it. A password is
          never kept this way.
        </p>
      </>
    ),
  },
  {
    id: 'operators',
    title: 'What our staff can see',
    body: (
      <>
        <p>
          To help you and to keep billing right, the few people whom we name as operators can look up your account. They
          see your name and email address, how you sign in, your plan, credits and their history, your payments, your
          devices, your consents and the emails that we sent you. They can also download the same file as you can. They
          cannot see your scripts, your password or your full card number. They can also see and download the addresses
          on the waitlist.
        </p>
        <p>
          Every change that an operator makes, and every download of an account’s file, is logged with who did it, when
          and why. Looking at an account is not logged. Your own download lists what was done to your account.
        </p>
      </>
    ),
  },
  {
    id: 'processors',
    title: 'Who else handles data',
    body: (
      <>
        <p>
          We do not sell your data, or share it for advertising. These companies process it for us, on our instructions,
          except where it says otherwise.
        </p>
        <ul>
          <li>
            <strong>Google’s Firebase</strong> hosts this site, its sign-in and its database.
          </li>
          <li>
            <strong>Stripe</strong> takes payments. Your card details go to Stripe and never reach our servers. To
            prevent fraud and to meet financial law, Stripe also acts on its own account, under its own privacy policy.
            {settings.tax && ' To work out the tax, Stripe also takes your billing address and any tax ID.'}
          </li>
          <li>
            <strong>Google or Apple,</strong> if you sign in with them, share your email address, name and any photo
            with us, under their own policies.
          </li>
          <li>
            <strong>A mail provider</strong> delivers our emails to you.
          </li>
          <li>
            <strong>Language-model providers</strong> answer your requests to {assistantName}.
          </li>
        </ul>
      </>
    ),
  },
  {
    id: 'download',
    title: 'Downloading your data',
    body: (
      <p>
        In <Link to={paths.settings}>Settings</Link>, <strong>Download my data</strong> gives you one JSON file with
        everything stored about your account, your devices and full credit history included. You can change your name
        and password there too.
      </p>
    ),
  },
  {
    id: 'deletion',
    title: 'Deleting your account',
    body: (
      <>
        <p>
          In <Link to={paths.settings}>Settings</Link>, choose <strong>Delete account</strong>. After a fresh sign-in
          and your confirmation, we end your subscription, then remove your data and your sign-in. This cannot be
          undone. Only these remain:
        </p>
        <ul>
          <li>Payment records.</li>
          <li>Daily totals of our business, which name nobody.</li>
          <li>If you unsubscribed from the waitlist, a note of that under a one-way hash of your address.</li>
          <li>Records of your consents, cancellations and withdrawals, which are kept for at least three years.</li>
          <li>
            The log of what our staff did to the account and why, under its user ID, with your email addresses taken
            out. If you were an operator, it still names you beside what you did.
          </li>
          <li>A one-way hash of your email address, for the one-trial rule. It does not contain the address.</li>
          <li>Under such a hash, the promotion codes that you have used, each with Stripe’s id for its checkout.</li>
          <li>
            Under another such hash, how many Free credits you had left, until that month of credits ends. Signing up
            again continues the month.
          </li>
          <li>
            If purchases were blocked after a disputed payment, that block and the dispute’s ID, under the same hash. It
            holds for every account of your inbox, until we lift it.
          </li>
          <li>
            Under that hash too, Stripe’s ID for each payment that your bank could still take back, with the last day
            for that, so that a later dispute counts as well.
          </li>
        </ul>
        <p>
          We confirm the deletion by email, and keep your address only until that message is sent. A waitlist entry goes
          with the account only if you verified the address. A note that the account was deleted stays for one day, so
          that nothing still under way can bring it back. Copies in backups and server logs expire within 30 days. The
          scripts on your computer are not touched. For the telemetry ID, write to us. To leave the waitlist, write to
          us or use the unsubscribe link in its mail, which deletes your entry.
        </p>
      </>
    ),
  },
  ...DATA_RIGHTS,
  {
    id: 'contact',
    title: 'Changes and contact',
    body: (
      <>
        <p>When this policy changes, so does the date at the top. Send questions and requests about your data to:</p>
        <OperatorAddress />
      </>
    ),
  },
];

export default function PrivacyPage() {
  return <LegalDocument slug="INT. RECORDS OFFICE - DAY" title="Privacy Policy" summary={SUMMARY} clauses={CLAUSES} />;
}

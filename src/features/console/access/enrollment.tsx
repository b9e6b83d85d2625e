import { Button, TextInput } from '@mantine/core';
import { useState } from 'react';
import { encode } from 'uqr';
import type { ConsoleConnection } from '#core/client/console/connect.ts';
import type { ConsoleOutput } from '#ports/console/table.ts';
import { useAction } from '#src/hooks/use-action.ts';
import { PageHeading } from '#src/ui/page-heading.tsx';
import { Page } from '#src/ui/page.tsx';
import { Sheet } from '#src/ui/sheet.tsx';
import { Announced, Form, Outcome } from '#src/widgets/form/form.tsx';
import classes from '#src/widgets/form/form.module.css';
import { useSignedIn } from '#src/widgets/require-sign-in.tsx';
import { CodeForm } from './code-form.tsx';
import styles from './enrollment.module.css';

/** Black on white in both themes, since not every scanner reads the reverse. */
function QrCode({ text }: { text: string }) {
  const { size, data } = encode(text, { border: 4 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg viewBox={`0 0 ${size} ${size}`} className={styles.qr} shapeRendering="crispEdges">
      <title>The QR code for your authenticator app</title>
      <rect width={size} height={size} fill="white" />
      <path d={squares.join('')} fill="black" />
    </svg>
  );
}

export default function Enrollment({ call, enterCode }: ConsoleConnection) {
  const { email } = useSignedIn().user;
  const [key, setKey] = useState<ConsoleOutput<'startEnrollment'>>();
  const start = useAction(async (setupCode: string) => setKey(await call('startEnrollment', { setupCode })));

  return (
    <Page width="narrow">
      <PageHeading slug="INT. STAGE DOOR - DAY" title="Set up your authenticator app" size="small">
        <p>The console opens with a code from an app on your phone or in your password manager.</p>
      </PageHeading>
      <Sheet>
        {key ? (
          <div className={classes.column}>
            <Announced>
              <p>
                Scan this with the app, type the key into it, or <a href={key.uri}>open the app on this device</a>. Once
                you have entered a code, the key is not shown again.
              </p>
            </Announced>
            <QrCode text={key.uri} />
            <p className={styles.key}>
              Key: <code translate="no">{key.secret.replaceAll(/.{4}(?!$)/g, '$& ')}</code>
            </p>
            <CodeForm enterCode={enterCode} />
          </div>
        ) : (
          <Form busy={start.busy} onSubmit={(field) => start.run(field('setupCode'))}>
            <p>Whoever gave you the role has your setup code.</p>
            <TextInput
              label="Setup code"
              name="setupCode"
              autoComplete="off"
              autoCapitalize="none"
              spellCheck={false}
              required
              withAsterisk={false}
            />
            <Outcome error={start.error} />
            <Button type="submit" loading={start.busy}>
              Show the QR code
            </Button>
            <p className={classes.small}>If you got none, or it has expired, they print one with this command:</p>
            <code className={styles.command} translate="no">
              npx cold-open admin operator reset {email}
            </code>
            <p className={classes.small}>
              For a site on Firebase, they add <code className={styles.flag}>--project production</code> or{' '}
              <code className={styles.flag}>--project development</code>.
            </p>
          </Form>
        )}
      </Sheet>
    </Page>
  );
}

import { lazy, Suspense, useCallback, useMemo, useReducer, useState, type ReactNode } from 'react';
import { Navigate } from 'react-router-dom';
import { barrierIn, connectConsole, type Barrier, type ConsoleConnection } from '#core/client/console/connect.ts';
import { paths } from '#core/domain/paths.ts';
import type { ClientPorts } from '#ports/client/client-ports.ts';
import { Placeholder } from '#src/hooks/app-provider.tsx';
import { storedValue } from '#src/hooks/storage.ts';
import { useFetched } from '#src/hooks/use-live.ts';
import { useUseCase } from '#src/hooks/use-app.ts';
import { Failure } from '#src/ui/area/loaded.tsx';
import { PageHeading } from '#src/ui/page-heading.tsx';
import { Page } from '#src/ui/page.tsx';
import { Sheet } from '#src/ui/sheet.tsx';
import { ConsoleContext } from '../parts/use-console.ts';
import { CodeForm } from './code-form.tsx';

// Only this page needs the QR library.
const Enrollment = lazy(() => import('./enrollment.tsx'));

const keptPass = storedValue('localStorage', 'consolePass');
const connect = (ports: ClientPorts) => connectConsole(ports, keptPass);

const CodePage = ({ enterCode }: Pick<ConsoleConnection, 'enterCode'>) => (
  <Page width="narrow">
    <PageHeading slug="INT. STAGE DOOR - DAY" title="Enter your code" size="small">
      <p>If you have lost your phone, ask for a reset from the command line.</p>
    </PageHeading>
    <Sheet>
      <CodeForm enterCode={enterCode} />
    </Sheet>
  </Page>
);

/**
 * Shows its children once the server has confirmed the role and a code. Whoever has no role, at first or at any later
 * call, goes home as from a path that does not exist.
 */
export function RequireOperator({ children }: { children: ReactNode }) {
  const port = useUseCase(connect);
  const [barrier, setBarrier] = useState<Barrier | null>(null);
  const [refreshCount, refresh] = useReducer((count) => count + 1, 0);

  const connection = useMemo<ConsoleConnection>(() => {
    function notice(error: unknown): never {
      setBarrier((before) => barrierIn(error) ?? before);
      throw error;
    }
    return {
      call: (name, request) => port.call(name, request).catch(notice),
      enterCode: (code) => port.enterCode(code).catch(notice),
    };
  }, [port]);
  const operator = useFetched(useCallback(() => connection.call('getOperator', {}), [connection]));
  const isSample = operator.value?.isSample ?? false;
  const connected = useMemo(
    () => ({ ...connection, refresh, refreshCount, isSample }),
    [connection, refreshCount, isSample],
  );

  async function enter(code: string) {
    await connection.enterCode(code);
    setBarrier(null);
    operator.retry();
  }

  if (barrier === 'not-operator') return <Navigate replace to={paths.home} />;
  if (barrier === 'code-needed') return <CodePage enterCode={enter} />;
  if (barrier === 'not-enrolled') {
    return (
      <Suspense fallback={<Placeholder />}>
        <Enrollment call={connection.call} enterCode={enter} />
      </Suspense>
    );
  }
  if (operator.value) return <ConsoleContext value={connected}>{children}</ConsoleContext>;
  if (!operator.error) return <Placeholder />;
  return (
    <Page width="text">
      <PageHeading slug="Scene missing" title="This page did not load" size="small" />
      <Failure onRetry={operator.retry}>{operator.error.message}</Failure>
    </Page>
  );
}

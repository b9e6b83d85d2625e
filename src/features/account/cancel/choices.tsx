import { Button } from '@mantine/core';
import { useCallback, useState } from 'react';
import { Link } from 'react-router-dom';
import { confirmChoice, isVoidLink, listChoices } from '#core/client/billing/withdrawal.ts';
import { formatDate, formatDeadline, formatMoney } from '#core/domain/format.ts';
import { paths } from '#core/domain/paths.ts';
import { balanceOwed, isCutShort, refundOf } from '#core/domain/withdrawal.ts';
import type { Choice, RefundLine } from '#ports/records/statement.ts';
import { useAction } from '#src/hooks/use-action.ts';
import { useFetched } from '#src/hooks/use-live.ts';
import { useUseCase } from '#src/hooks/use-app.ts';
import { ConfirmDialog } from '#src/ui/area/confirm-dialog.tsx';
import { Figures } from '#src/ui/area/figures.tsx';
import { Loaded } from '#src/ui/area/loaded.tsx';
import { Actions, Aside, Empty, Panel } from '#src/ui/area/panel.tsx';
import { Notice } from '#src/ui/notice.tsx';
import { Announced } from '#src/widgets/form/form.tsx';
import { SupportEmail } from '#src/widgets/support-email.tsx';

/** The law names the two steps of a withdrawal. */
export const STEPS = {
  withdraw: { open: 'Withdraw from contract here', confirm: 'Confirm withdrawal' },
  cancel: { open: 'Cancel contract here', confirm: 'Confirm cancellation' },
};

function Arithmetic({ line, currency }: { line: RefundLine; currency: string }) {
  const money = (cents: number) => formatMoney(cents, currency);
  const { paidCents, paidAt, spent, credits, spentCents, refundedCents, refundCents } = line;
  const ofCredits = `${spent} of its ${credits} credits`;
  const used = (line.elapsedShare ?? 0) * credits > spent ? 'the time before your switch' : ofCredits;
  const figures = [
    { label: 'You paid', value: money(paidCents), note: `on ${formatDate(paidAt)}` },
    { label: isCutShort(line) ? 'Used' : 'Spent', value: `− ${money(spentCents)}`, note: used },
    ...(refundedCents > 0 ? [{ label: 'Refunded before', value: `− ${money(refundedCents)}` }] : []),
    { label: 'Refund', value: `= ${money(refundCents)}` },
  ];
  return <Figures figures={figures} size="small" />;
}

function whatHappens({ wish, contract, endsAt, lines, currency }: Choice): string {
  if (endsAt) return `${contract} does not renew, and you keep it until ${formatDate(endsAt)}.`;
  const ends = wish === 'withdraw-pack' ? 'What is left of these credits is removed' : `${contract} ends now`;
  const balance = `${formatMoney(balanceOwed(lines), currency)} goes back to your credit balance`;
  if (refundOf(lines) > 0) {
    const refund = `${ends}, and ${formatMoney(refundOf(lines), currency)} goes back the way you paid.`;
    return balanceOwed(lines) > 0 ? `${refund} Another ${balance}.` : refund;
  }
  return balanceOwed(lines) > 0
    ? `${ends}, and ${balance}.`
    : `${ends}, and nothing more is charged. There is nothing to refund.`;
}

function deadlines({ until, lastUntil }: Choice): string | null {
  if (!until) return null;
  const later = lastUntil ? `, and from your latest payment until ${formatDeadline(lastUntil)}` : '';
  return `You can withdraw until ${formatDeadline(until)}${later}.`;
}

interface ChoiceProps {
  choice: Choice;
  code: string | null;
  /** How its confirmation ended. */
  answer: { done: boolean; message: string } | undefined;
  onAnswer: (answer: { done: boolean; message: string }) => void;
}

function ChoicePanel({ choice, code, answer, onAnswer }: ChoiceProps) {
  const { id, wish, contract, lines, currency } = choice;
  const send = useUseCase(confirmChoice);
  const [asking, setAsking] = useState(false);
  const confirm = useAction(() => send(id, code).then(onAnswer));
  const steps = STEPS[wish === 'cancel' ? 'cancel' : 'withdraw'];
  const title = `${wish === 'cancel' ? 'Cancel' : 'Withdraw from'} ${contract}`;
  const error = confirm.error && <Notice tone="error">{confirm.error}</Notice>;
  const confirmButton = (
    <Button color="red" loading={confirm.busy} onClick={() => confirm.run()}>
      {steps.confirm}
    </Button>
  );

  if (answer) {
    return (
      <Panel title={title}>
        <Announced>
          <Notice tone={answer.done ? 'success' : 'warning'}>{answer.message}</Notice>
        </Announced>
      </Panel>
    );
  }
  return (
    <Panel title={title}>
      <p>
        {whatHappens(choice)} {code === null && deadlines(choice)}
      </p>
      {lines.map((line) => (
        <Arithmetic key={`${line.paymentId}-${line.paidAt.getTime()}`} line={line} currency={currency} />
      ))}
      {!asking && error}
      {/* Whoever has a link has taken the first step already. */}
      <Actions>{code === null ? <Button onClick={() => setAsking(true)}>{steps.open}</Button> : confirmButton}</Actions>
      {asking && (
        <ConfirmDialog title={`${title}?`} busy={confirm.busy} onClose={() => setAsking(false)}>
          <p>{whatHappens(choice)}</p>
          {refundOf(lines) > 0 && <p>A credit that you spend before you confirm lowers the refund by its share.</p>}
          {error}
          <Actions>
            <Button variant="default" disabled={confirm.busy} onClick={() => setAsking(false)}>
              Go back
            </Button>
            {confirmButton}
          </Actions>
        </ConfirmDialog>
      )}
    </Panel>
  );
}

/** What the signed-in writer, or the holder of a mailed link, can cancel or withdraw from. */
export function Choices({ code }: { code: string | null }) {
  const list = useUseCase(listChoices);
  const listed = useFetched(useCallback(() => list(code), [list, code]));
  const [answers, setAnswers] = useState<Record<string, ChoiceProps['answer']>>({});
  if (isVoidLink(listed.error)) {
    return (
      <Notice tone="error">
        {listed.error?.message} You can <Link to={paths.cancel}>start again</Link>, or write to <SupportEmail />.
      </Notice>
    );
  }
  return (
    <Loaded from={listed} waitingText="Checking your purchases…">
      {({ choices, statedAt, wish: stated }) => {
        const hasLeftPro = choices.some(({ id, wish }) => wish === 'withdraw-pro' && answers[id]);
        return (
          <>
            {statedAt && <p>We received your statement on {formatDeadline(statedAt)}, and that time counts.</p>}
            {stated === 'withdraw-pro' && choices[0]?.wish === 'cancel' && (
              <p>No payment for Pro can be withdrawn from, and your subscription still renews. You can cancel it.</p>
            )}
            {choices.length === 0 && (
              <Empty>
                {stated === 'withdraw-pack'
                  ? 'No add-on credits can be withdrawn from.'
                  : 'There is nothing left to cancel or withdraw from.'}
              </Empty>
            )}
            {choices
              .filter(({ id, wish }) => wish !== 'cancel' || !hasLeftPro || answers[id])
              .map((choice) => (
                <ChoicePanel
                  key={choice.id}
                  choice={choice}
                  code={code}
                  answer={answers[choice.id]}
                  onAnswer={(answer) => setAnswers((earlier) => ({ ...earlier, [choice.id]: answer }))}
                />
              ))}
            <Aside>
              A payment that your bank is disputing cannot be refunded here. For that or anything else, write to{' '}
              <SupportEmail />.
            </Aside>
          </>
        );
      }}
    </Loaded>
  );
}

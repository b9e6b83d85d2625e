import { Button, Checkbox } from '@mantine/core';
import { useCallback, useState } from 'react';
import { formatDate, formatMoney } from '#core/domain/format.ts';
import type { SwitchQuote } from '#ports/callables.ts';
import type { PricingId } from '#ports/records/account.ts';
import { useUseCases } from '#src/hooks/use-app.ts';
import { useAction } from '#src/hooks/use-action.ts';
import { Notice } from '#src/ui/notice.tsx';
import { ConfirmDialog } from '../parts/confirm-dialog.tsx';
import { Figures } from '../parts/figures.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Actions } from '../parts/panel.tsx';
import { useFetched } from '#src/hooks/use-live.ts';

export interface Switch {
  pricingId: PricingId;
  action: string;
  offer: string;
  effect: string;
}

interface SwitchDialogProps extends Switch {
  onSwitched: (confirmation: string) => void;
  onClose: () => void;
}

export function SwitchDialog({ pricingId, action, effect, onSwitched, onClose }: SwitchDialogProps) {
  const { previewPlanSwitch, switchPlan } = useUseCases();
  const preview = useFetched(useCallback(() => previewPlanSwitch(pricingId), [previewPlanSwitch, pricingId]));
  const [agreed, setAgreed] = useState(false);

  const confirm = useAction(async (quote: SwitchQuote) => {
    try {
      onSwitched(await switchPlan(pricingId, quote));
    } catch (failure) {
      // The quote may be what was wrong, so the next try gets a fresh one.
      preview.retry();
      throw failure;
    }
    onClose();
  });

  const quote = preview.value;
  const charge = quote && quote.amountDueCents > 0 && formatMoney(quote.amountDueCents, quote.currency);

  return (
    <ConfirmDialog title={`${action}?`} busy={confirm.busy} onClose={onClose}>
      <p>{effect}</p>
      <Loaded from={confirm.error ? { ...preview, error: null } : preview} waitingText="Working out the price…">
        {({ amountDueCents, currency, startsAt, consentWording }) => (
          <>
            <Figures
              size="small"
              figures={[
                { label: 'Due today', value: formatMoney(amountDueCents, currency) },
                { label: 'Starts', value: formatDate(startsAt) },
              ]}
            />
            <Checkbox label={consentWording} checked={agreed} onChange={(event) => setAgreed(event.target.checked)} />
          </>
        )}
      </Loaded>
      {confirm.error && <Notice tone="error">{confirm.error}</Notice>}
      <Actions>
        <Button variant="default" disabled={confirm.busy} onClick={onClose}>
          Not now
        </Button>
        <Button disabled={!agreed} loading={confirm.busy} onClick={() => quote && confirm.run(quote)}>
          {charge ? `Pay ${charge} and switch` : 'Confirm'}
        </Button>
      </Actions>
    </ConfirmDialog>
  );
}

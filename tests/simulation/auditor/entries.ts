import { demand, demandSame } from '../violation.ts';
import { hasHad } from './addresses.ts';
import { packPurchase, rest, restoration, reversal, withdrawal } from './packs.ts';
import { allowanceName, apply, moved, spendable } from './plan.ts';
import { monthStart } from './terms.ts';

// Every entry but a refill has to be explained by the call that wrote it, or by a payment that this call saw.

function usage({ writer, call, time, count }, entry) {
  demand(call.command === 'spend' && call.writer === writer, 'Only the writer’s own request costs a credit');
  demand(!writer.requests.has(call.requestId), 'A request is charged once', call.requestId);
  demand(!call.revoked, 'A revoked session cannot spend');
  demand(spendable(writer.plan) + writer.bonus > 0, 'Nothing is spent that is not there');
  const cost = spendable(writer.plan) > 0 ? [-1, 0] : [0, -1];
  demandSame(moved(entry), cost, 'A request costs one credit, and plan credits go first');
  const pro = cost[0] !== 0 &&
    writer.plan.tier === 'pro' && {
      run: writer.plan.run,
      id: writer.plan.subscription.id,
      limit: writer.plan.limit,
      refilledAt: monthStart(writer.plan.anchor, writer.plan.month),
    };
  writer.requests.set(call.requestId, {
    call,
    cost,
    time,
    pro,
    allowance: allowanceName(writer.plan),
    released: false,
  });
  apply(writer, cost);
  if (cost[1]) writer.addOnLog.push({ kind: 'spend', credits: -1 });
  if (cost[1]) count('add-on credit spent');
}

function release({ writer, call, count }, entry) {
  const request = call.command === 'release' && call.writer === writer && writer.requests.get(call.requestId);
  demand(request && !request.released, 'Only a spent credit is released, and once');
  const expired = request.cost[0] && request.allowance !== allowanceName(writer.plan);
  const back = expired ? [0, 0] : request.cost.map(Math.abs);
  demandSame(moved(entry), back, 'A released credit goes back where it came from');
  request.released = true;
  apply(writer, back);
  if (back[1]) writer.addOnLog.push({ kind: 'release', credits: 1 });
  count(expired ? 'released credit had expired' : 'credit released');
}

function voided({ writer, call, count }, entry) {
  const isUnspent = call.command === 'release' && call.writer === writer && !writer.requests.has(call.requestId);
  demand(isUnspent, 'Only the release of an id that is not spent voids it');
  demandSame(moved(entry), [0, 0], 'Voiding an id moves no credit');
  writer.requests.set(call.requestId, { call: null, released: true });
  count('request id voided');
}

function grant({ writer, call }, entry, id) {
  demand(
    call.command === 'grant' && hasHad(writer, call.email) && !call.granted,
    'A grant is the operator’s, and made once',
  );
  demandSame([...moved(entry), entry.metadata.grantedBy], [0, call.credits, call.by], 'A grant is what was asked for');
  call.granted = true;
  writer.grants.set(id, call.credits);
  writer.addOnOrder.push(id);
  writer.addOnLog.push({ kind: 'grant', id, credits: call.credits });
  apply(writer, moved(entry));
}

function takeBack({ writer, call, count }, entry) {
  const granted = call.subject === writer && writer.grants.get(call.entryId);
  demand(granted, 'A grant is taken back once', call.entryId);
  const taken = Math.min(granted, writer.bonus);
  demandSame(moved(entry), [0, 0 - taken], 'Taking a grant back never goes below zero');
  writer.grants.set(call.entryId, null);
  writer.addOnLog.push({ kind: 'take back', id: call.entryId, credits: granted });
  apply(writer, moved(entry));
  count('grant taken back');
}

const JUDGES = {
  usage,
  usage_release: release,
  usage_void: voided,
  credit_grant: grant,
  credit_purchase: packPurchase,
  credit_reversal: (context, entry, id) => {
    const { command, withdrawn } = context.call;
    if (entry.metadata.restOf) return rest(context, entry);
    (command === 'take back' ? takeBack : withdrawn ? withdrawal : reversal)(context, entry, id);
  },
  credit_restoration: restoration,
};

export function judgeEntry(context, id, entry) {
  const { writer } = context;
  JUDGES[entry.type]?.(context, entry, id);
  demand(!writer.entryIds.has(id), 'An entry is never changed', id);
  writer.entryIds.add(id);
  writer.sums = [writer.sums[0] + entry.planDelta, writer.sums[1] + entry.bonusDelta];
  const sound = writer.sums.every((sum) => Number.isInteger(sum) && sum >= 0);
  demand(sound, 'Balances are whole and never negative', writer.sums);
}

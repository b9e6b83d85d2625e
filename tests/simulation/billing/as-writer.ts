/** A command of someone who still has an identity. `plan` gets the stage, the person and a number to choose with. */
export const command = (weight, plan, essential = false) => ({
  weight,
  essential,
  plan: (stage, { person }, pick) => !person.writer.removed && plan(stage, person, pick),
});

export const ask = (name, callable, data?) => (stage, person) => () =>
  stage.ask(person, { command: name }, callable, data);

/** Runs the lead-up to a command with no fault, so that the step's fault and its rivals meet what follows. */
export async function leadUp(stage, act) {
  const { fault } = stage;
  stage.fault = null;
  await act();
  await stage.network.endStep(Infinity);
  stage.fault = fault;
}

export const NEW = 'mara.voss@example.org';

export const LINK = 'Confirm your new email address for Cold Open';
export const TOLD = 'The email address of your Cold Open account was changed';
export const ARRIVED = 'Your Cold Open account now uses this address';

export const codeFor = (world, email = NEW) => /oobCode=(\S+)/.exec(world.mailbox.list(email)[0].text)[1];

export async function askFor(world, user, email = NEW) {
  await user.call('requestEmailChange', { email });
  return codeFor(world, email);
}

export const describeLink = (world, code) => world.dispatch('describeEmailChange', null, { code });

export const confirm = (world, code) => world.dispatch('confirmEmailChange', null, { code });

export const move = async (world, user, email = NEW) => confirm(world, await askFor(world, user, email));

export const addressOf = async (world, user) => (await world.ports.identity.findByUid(user.uid)).email;

export const inboxOf = (world, email) =>
  world.mailbox
    .list(email)
    .map(({ subject }) => subject)
    .toReversed();

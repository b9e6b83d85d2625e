export const choicesOf = async (user) => (await user.call('listWithdrawalChoices')).choices;

export const choiceOf = async (user, wish) => (await choicesOf(user)).find((choice) => choice.wish === wish);

export const confirm = (user, { id }) => user.call('confirmWithdrawalChoice', { choiceId: id });

export const withdraw = async (user, wish = 'withdraw-pro') => confirm(user, await choiceOf(user, wish));

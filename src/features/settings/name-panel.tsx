import { Button, TextInput } from '@mantine/core';
import { useUseCases } from '#src/app/hooks.ts';
import { useSignedIn } from '#src/app/require-sign-in.tsx';
import { useAction } from '#src/app/use-action.ts';
import { Form, Outcome } from '../auth/parts/form.tsx';
import { Actions, Panel } from '../profile/parts/panel.tsx';
import classes from './settings.module.css';

export function NamePanel() {
  const { user, dbUser } = useSignedIn();
  const save = useAction(useUseCases().changeName);
  return (
    <Panel title="Your name">
      <div className={classes.form}>
        <Form onSubmit={(field) => save.run(field('name'))} busy={save.busy}>
          <TextInput
            label="Name"
            name="name"
            autoComplete="name"
            defaultValue={dbUser.name ?? user.displayName ?? ''}
            required
            withAsterisk={false}
            onChange={save.reset}
          />
          <Outcome error={save.error} success={save.done && 'Your name is saved.'} />
          <Actions>
            <Button type="submit" variant="default" loading={save.busy}>
              Save name
            </Button>
          </Actions>
        </Form>
      </div>
    </Panel>
  );
}

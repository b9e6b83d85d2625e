import '#src/ui/theme/mantine.css';
import { MantineProvider } from '@mantine/core';
import { Outlet } from 'react-router-dom';
import { AppProvider } from '#src/hooks/app-provider.tsx';
import { theme } from '#src/ui/theme/theme.ts';
import { useColorScheme } from '#src/ui/theme/use-color-scheme.ts';

/** Everything that sign-in, checkout and the account need and a marketing page must not pay for. */
export default function AppArea() {
  return (
    <MantineProvider theme={theme} forceColorScheme={useColorScheme()} withCssVariables={false}>
      <AppProvider>
        <Outlet />
      </AppProvider>
    </MantineProvider>
  );
}

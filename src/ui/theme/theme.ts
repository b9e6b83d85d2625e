import { createTheme, type VariantColorsResolver } from '@mantine/core';

/** For each Mantine colour, our ink and the revision page that goes with it. */
const TONES: Record<string, { ink: string; page: string }> = {
  blue: { ink: 'var(--info)', page: 'var(--blue)' },
  red: { ink: 'var(--danger)', page: 'var(--pink)' },
  yellow: { ink: 'var(--warning)', page: 'var(--yellow)' },
  green: { ink: 'var(--success)', page: 'var(--green)' },
};
const NEUTRAL = { ink: 'var(--ink)', page: 'var(--wash)' };

const variantColorResolver: VariantColorsResolver = ({ color = '', variant }) => {
  const { ink, page } = TONES[color] ?? NEUTRAL;
  const plain = { background: 'transparent', hover: page, color: ink, border: '1px solid transparent' };
  switch (variant) {
    case 'filled':
      return {
        ...plain,
        background: ink,
        hover: `color-mix(in srgb, ${ink} 85%, var(--paper))`,
        color: 'var(--paper)',
      };
    case 'light':
      return { ...plain, background: page, color: 'var(--ink)' };
    case 'default':
    case 'outline':
      return { ...plain, border: `1px solid ${ink}` };
    default:
      return plain;
  }
};

/** Colours and type reach Mantine as CSS variables, in `mantine.css`. */
export const theme = createTheme({
  breakpoints: { xs: '0px', sm: '600px', md: '900px', lg: '1200px', xl: '1536px' },
  primaryColor: 'dark',
  respectReducedMotion: true,
  cursorType: 'pointer',
  variantColorResolver,
  components: {
    Button: { defaultProps: { size: 'md' } },
    TextInput: { defaultProps: { size: 'md' } },
    PasswordInput: { defaultProps: { size: 'md' } },
  },
});

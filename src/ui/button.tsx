import type { ComponentProps } from 'react';
import { Link, type LinkProps } from 'react-router-dom';
import styles from './button.module.css';

export interface ButtonLook {
  variant?: 'solid' | 'outline';
  size?: 'small' | 'large';
}

export const buttonClass = ({ variant, size }: ButtonLook = {}): string =>
  [styles.button, variant === 'outline' && styles.outline, size === 'small' && styles.small].filter(Boolean).join(' ');

export function ButtonLink({ variant, size, ...link }: ButtonLook & LinkProps) {
  return <Link className={buttonClass({ variant, size })} {...link} />;
}

/** For the pages that do without Mantine. */
export function PlainButton({ variant, size, ...button }: ButtonLook & ComponentProps<'button'>) {
  return <button type="button" className={buttonClass({ variant, size })} {...button} />;
}

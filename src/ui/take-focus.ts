/** A ref for content that replaces the control which had the focus. */
export const takeFocus = (element: HTMLElement | null): void => element?.focus({ preventScroll: true });

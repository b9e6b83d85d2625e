import { Component, type ReactNode } from 'react';
import { LoadFailure } from './stalled.tsx';

interface Props {
  pathname: string;
  children: ReactNode;
}

interface State {
  pathname: string;
  failed: boolean;
}

/** How Chrome, Firefox, Safari and Vite each report a chunk that is gone. */
const CHUNK_FAILURE = /dynamically imported module|Importing a module script failed|Unable to preload CSS/i;

/** Keeps the bar and the footer standing when a page fails. React offers this to classes only. */
export class PageBoundary extends Component<Props, State> {
  override state = { pathname: this.props.pathname, failed: false };
  private readonly loadedAt = this.props.pathname;

  static getDerivedStateFromError(): Partial<State> {
    return { failed: true };
  }

  static getDerivedStateFromProps({ pathname }: Props, state: State): State {
    return pathname === state.pathname ? state : { pathname, failed: false };
  }

  /** A deploy removes the old chunks, so reload to get the new ones. A fresh load never reloads, so it cannot loop. */
  override componentDidCatch(error: unknown): void {
    const navigated = this.props.pathname !== this.loadedAt;
    if (navigated && navigator.onLine && CHUNK_FAILURE.test(String(error))) location.reload();
  }

  override render(): ReactNode {
    return this.state.failed ? <LoadFailure /> : this.props.children;
  }
}

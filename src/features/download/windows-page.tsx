import { SystemDownloads } from './system-downloads.tsx';

export default function WindowsPage() {
  return (
    <SystemDownloads os="windows" name="Windows" tint="pink" builds={['windows']}>
      One download, and nothing to choose.
    </SystemDownloads>
  );
}

import { SystemDownloads } from './system-downloads.tsx';

export default function LinuxPage() {
  return (
    <SystemDownloads os="linux" name="Linux" tint="yellow" builds={['linux-x64', 'linux-arm64']}>
      Not sure which? Run <code>uname -m</code> in a terminal. An answer of <code>aarch64</code> means arm64.
    </SystemDownloads>
  );
}

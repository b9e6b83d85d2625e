import { MAC_TYPE_HELP } from './builds.ts';
import { SystemDownloads } from './system-downloads.tsx';

/** Every Mac browser reports an Intel chip and macOS 10.15, so this page guesses neither. */
export default function MacPage() {
  return (
    <SystemDownloads os="mac" name="Mac" tint="blue" builds={['mac-arm64', 'mac-x64']}>
      Not sure which? {MAC_TYPE_HELP}
    </SystemDownloads>
  );
}

import { brand } from '#src/settings.ts';

export function SupportEmail({ subject }: { subject?: string }) {
  const query = subject ? `?subject=${encodeURIComponent(subject)}` : '';
  return <a href={`mailto:${brand.supportEmail}${query}`}>{brand.supportEmail}</a>;
}

import { InvalidArgumentError } from 'commander';

export function parseOrigin(typed: string): string {
  const url = URL.parse(typed);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url.origin;
  throw new InvalidArgumentError('Expected an address such as http://localhost:4173.');
}

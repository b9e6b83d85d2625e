import { Option } from 'commander';

export const projectOption = (): Option =>
  new Option('--project <name>', 'a Firebase project of the settings').choices(['production', 'development']);

import { join } from 'node:path';

export const ROOT_DIR = join(import.meta.dirname, '..', '..');
export const SOURCE_DIR = join(ROOT_DIR, 'src');
export const CACHE_DIR = join(ROOT_DIR, '.cache');

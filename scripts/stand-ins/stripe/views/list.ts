import type { Json } from '../schemas.ts';

export const listOf = (data: Json[], hasMore = false) => ({ object: 'list', data, has_more: hasMore, url: '' });

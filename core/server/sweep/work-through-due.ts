// A released path. New code imports from `../work-through-due.ts`.
export { workThroughDue, type Tally } from '../work-through-due.ts';

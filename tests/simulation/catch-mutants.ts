// `npm run simulate:mutants`: breaks the product in one way after another, and the simulation has to notice each.
import { catchMutant } from './explore.ts';
import { MUTANTS } from './mutants.ts';

for (const mutant of Object.keys(MUTANTS)) {
  const failure = await catchMutant(mutant);
  console.log(`${mutant.padEnd(36)} ${failure ? `caught in history ${failure.run}: ${failure.rule}` : 'SURVIVED'}`);
  if (!failure) process.exitCode = 1;
}
console.log('\nTo see one shrunk: npm run simulate -- --seed 1 --mutant <name>');

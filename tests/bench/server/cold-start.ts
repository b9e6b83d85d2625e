import { measureFunctionsLoad } from '../../../scripts/bench/functions-load.ts';
import { whole, type Trial } from './trial.ts';

export const trial: Trial = {
  title: 'Loading the functions bundle to serve a spend',
  target: 'at most 1.25× a bundle that only imports the Firebase SDKs',
  async run() {
    const { oursMs, sdkOnlyMs } = await measureFunctionsLoad();
    return {
      met: oursMs <= 1.25 * sdkOnlyMs,
      result: [`${whole(oursMs)} ms against ${whole(sdkOnlyMs)} ms: ${(oursMs / sdkOnlyMs).toFixed(2)}×`],
    };
  },
};

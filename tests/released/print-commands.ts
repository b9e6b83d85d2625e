// Loaded before the command line, this prints its commands, operands and flags in place of running one.
import { Command } from 'commander';

function linesOf(command: Command, parent = ''): string[] {
  const name = `${parent} ${command.name()}`.trim();
  const needed = [
    ...command.registeredArguments.filter(({ required }) => required).map(() => '<operand>'),
    ...command.options.filter(({ mandatory }) => mandatory).map(({ long }) => long),
  ];
  const flags = command.options.flatMap(({ long, short, required, envVar, argChoices = [] }) => [
    ...[long, short].filter(Boolean).map((flag) => `${flag}${required ? ' <value>' : ''}`),
    ...argChoices.map((choice) => `${long} ${choice}`),
    ...(envVar ? [`${long} from ${envVar}`] : []),
  ]);
  return [
    `${name} needs ${needed.join(' ') || 'nothing'}`,
    ...flags.map((flag) => `${name} ${flag}`),
    ...command.commands.flatMap((child) => linesOf(child, name)),
  ];
}

Command.prototype.parseAsync = async function () {
  console.log(linesOf(this).join('\n'));
  return this;
};

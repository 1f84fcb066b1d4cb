import { InvalidArgumentError } from 'commander';

export function number(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number, and not negative.');
}

export function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, from 1 up.');
}

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

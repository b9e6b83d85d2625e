import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readSettings } from '#functions/settings-file.ts';
import { parseSettings, placeholderSettings } from '#ports/settings.ts';
import { realSettings } from '../firebase/real-settings.ts';

describe('settings', () => {
  it('name every mistake at once', () => {
    const wrong = { brand: { urlScheme: 'https' }, production: { host: 'https://a.test' }, launch: true };
    expect(() => parseSettings(wrong)).toThrow(/brand\.urlScheme.*production\.host.*launch/);
  });

  it.for([
    [{ requireVerifiedEmail: true }, 'requireVerifiedEmail: There is no such setting.'],
    [{ brand: { postalAdress: '1 Main Street' } }, 'brand.postalAdress: There is no such setting.'],
    [{ production: { project: 'a' } }, 'production.project: There is no such setting.'],
    [{ production: 'a.test' }, 'production: Must be an object.'],
  ])('say in plain words what is wrong with %j', ([wrong, message]) => {
    expect(() => parseSettings(wrong)).toThrow(message);
  });

  it('refuse a secret key in place of the publishable one, without repeating it', () => {
    const parse = () => parseSettings({ production: { stripePublishableKey: 'sk_live_hush' } });
    expect(parse).toThrow(/^(?!.*hush).*must be a publishable key/i);
  });

  it.each(['2027-02-30', '07/07/2025', 'July 7, 2025', '2025-7-7', ''])('refuse the legal date %j', (legalDate) => {
    expect(() => parseSettings({ legalDate })).toThrow('legalDate: Must be a date, written like 2025-07-07.');
  });

  it('name each placeholder until it is replaced', () => {
    const project = { host: 'a.test', projectId: 'a', apiKey: 'key', appId: 'app', stripePublishableKey: 'pk_a' };
    const filled = { production: project, development: project, downloadBase: 'https://get.a.test/latest' };
    expect(placeholderSettings(parseSettings({}))).toHaveLength(8);
    expect(placeholderSettings(parseSettings(filled))).toEqual([
      'brand.postalAddress',
      'brand.operatorName',
      'brand.supportEmail',
    ]);
  });

  it('take the development project whole or not at all', () => {
    const named = (development) => placeholderSettings(parseSettings({ ...realSettings, development }));
    expect(named(undefined)).toEqual([]);
    expect(named({})).toEqual([]);
    expect(named({ host: 'dev.a.test', projectId: 'a', apiKey: 'key', appId: 'app' })).toEqual([
      'development.stripePublishableKey',
    ]);
  });

  it.for([
    ['/downloads/latest', false],
    ['https://get.a.test/latest', false],
    ['/files', true],
    ['https://downloads.example.com/latest', true],
  ])('take the download base %s for a placeholder: %s', ([downloadBase, isPlaceholder]) => {
    expect(placeholderSettings(parseSettings({ downloadBase })).includes('downloadBase')).toBe(isPlaceholder);
  });
});

describe('the settings file', () => {
  const postalAddress = 'Leopoldstraße 1, München';
  const text = JSON.stringify({ brand: { postalAddress } });

  function read(bytes) {
    const folder = mkdtempSync(join(tmpdir(), 'settings-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'settings.json'), bytes);
    return readSettings(join(folder, 'settings.json'));
  }

  it.for([
    ['UTF-8', Buffer.from(text)],
    ['UTF-8 with a byte order mark', Buffer.from(`\uFEFF${text}`)],
    ['Windows-1252', Buffer.from(text, 'latin1')],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ])('is read when it is saved as %s', ([, bytes]) => {
    expect(read(bytes).brand.postalAddress).toBe(postalAddress);
  });

  it.for(['{}', '{}\n', '{}\r\n'])('is read when it is only %j', (empty) => {
    expect(read(empty)).toEqual(parseSettings({}));
  });

  it('that is not text says how to save it', () => {
    expect(() => read(Buffer.from([0, 1, 2, 3]))).toThrow('Save it as UTF-8');
  });
});

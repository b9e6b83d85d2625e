export const SAMPLE = `INT. FERRY TERMINAL, LOST PROPERTY - NIGHT

= Inés comes for a coat that is not hers.

Forty umbrellas and one trombone. OTTO, 70, is halfway into his jacket when INÉS, 30s, soaked, rings the bell.

OTTO
We closed at nine.

INÉS
It's a green coat. I lost it in March.
(then)
Of 1998.

He takes the jacket off again. [[Has he been waiting for her?]]

OTTO
Anything in the pockets?

INÉS
I was hoping *you'd* tell me.

CUT TO:

EXT. PIER - CONTINUOUS

The last ferry pulls out. A DECKHAND coils rope.

DECKHAND
~Nobody's left on the other side
`;

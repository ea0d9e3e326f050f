"""The words that make a number a secret, and the words and shapes that make it harmless."""

import re

REMOVED = "[removed]"
BLANK = "\x00"
"""Stands in for each character of a date or a price, so that positions stay the same."""


def _words(choices: str, *, then: str = "") -> re.Pattern[str]:
    """Bounded by Latin letters only: Chinese has no spaces, and people type "cvv123"."""
    return re.compile(rf"(?<![a-z])(?:{choices})(?![a-z]){then}", re.IGNORECASE | re.VERBOSE)


DOCUMENT = _words(
    r"""pass?[ ]?ports?|passeport|pasaporte|passaporto|passaporte|paspoort|paszport|ppt
    |reisepass\w{0,6}|pass(?:nummer|nr)|(?:personal)?ausweis\w{0,6}
    |паспорт|护照|護照|パスポート|旅券|여권|جواز|पासपोर्ट|דרכון|身份证
    |(?:national|state|government|tax|photo|real|citizen|resident|emirates)[ -]id|id[ ]card
    |identity|identification|travel[ ]document|residence[ ](?:permit|card)|green[ ]card
    |social[ ](?:security|insurance)|national[ ]insurance|ssn|aadh?aa?r|nric|hkid|dni|cpf|curp
    |bsn|pesel|personnummer|codice[ ]fiscale|licen[cs]e
    |(?:known|trusted)[ -]travell?er|ktn|redress|pre[ -]?check|tsa|global[ ]entry|pass[ ]?id
    |nexus|sentri
    |frequent[ -]?(?:fl[yi]er|guest|travell?er)|ff[np]?|fqtv|loyalty|member(?:ship)?|rewards?
    |vielflieger\w{0,6}|sky[ ]?miles|mileage(?:[ ]?(?:plus|plan))?|aadvantage|true[ ]?blue
    |aeroplan|flying[ ](?:blue|club|returns)|miles[ ]?(?:&|and)[ ]?(?:more|smiles|go)|avios
    |(?:executive|privilege|emerald)[ ]club|skywards|krisflyer|eurobonus|asia[ ]miles|lifemiles
    |skypass|airpoints|velocity|etihad[ ]guest|latam[ ]pass
    |bonvoy|h?honou?rs|world[ ]of[ ]hyatt|choice[ ]privileges|live[ ]limitless
    |iban|(?:bank|checking|savings)[ ]account|routing[ ](?:number|no)|sort[ ]code|kontonummer"""
)
"""Any long number near one of these is taken for the document's."""

ISSUER = _words(
    r"""card|visa|master[ ]?card|amex|discover|id|sin|nie|nif|nino?|ni|pan|tin|tfn|dl|account|acct
    |miles|points|club|gold|silver|platinum|diamond|elite|programm?e?
    |marriott|hilton|hyatt|ihg|accor|wyndham|radisson|best[ ]western|hertz|avis|sixt
    |delta|united|american|southwest|jetblue|alaska|lufthansa|emirates|qantas|aa|ba|ua
    |(?!(?:my|the|this|that|a|our|his|her|their|new|on|at)[ ])[a-z]{2,20}
        [ ]?(?:[ ](?:number|num|no(?=[.:]|[ ]\d)|nr)|\#)"""
)
"""A weaker cue, for a long number right beside it. The last pattern covers unlisted programmes."""

CARD = _words(r"(?:credit|debit)?card|visa|master[ ]?card|amex|(?:kredit)?karte|carte|tarjeta")

SECURITY_CODE = _words(
    r"""c[ .-]{0,2}v[ .-]{0,2}[vcn]2?|ccv|csc|cv2|otp|pin(?![ ]?code\W{0,3}(?:is[ ])?\d{6})
    |(?:security|sec|verification|card|one[ -]time|2fa|mfa|authenticator)[ ](?:code|value|digits)
    |(?:digits|code|numbers?)[ ](?:on|from)[ ]the[ ](?:back|reverse|front(?![ ](?:desk|door)))
    |(?:[34]|three|four)[ -]digit[ ]code|sicherheitscode|prüfnummer
    |cryptogramme|c[oó]digo[ ]de[ ]seguridad"""
)

PASSWORD = _words(
    r"pass[ ]?(?:word|code|phrase)|passwd|pwd?|passwort|kennwort|mot[ ]de[ ]passe|contrase[nñ]a"
)
NOT_A_PASSWORD = _words(
    r"""not|no|wrong|incorrect|invalid|expired|expiring|locked|lost|required|needed|being|still|too
    |the|a|an|my|in|on|at|for|to|what|how|where|i|it|is|ok|fine|working|broken|missing|reset
    |changed|different|correct|saved|stored|safe|secure|also|now|please|can|forgotten"""
)

_COST_CODE = r"""cost[ -]?(?:code|cent(?:er|re))s?|kostenstelle
    |(?:billing|charge|budget|account(?:ing)?)[ ]code
    |project|wbs|gl(?:[ ]account)?"""
NOT_A_CARD = _words(rf"{_COST_CODE}|flights", then=r"(?:[ ](?:code|numbers?|is)){0,2}[ :\#]{1,3}$")
"""Digits right after one of these pass a card's check only by chance."""
HARMLESS = _words(
    rf"""{_COST_CODE}|cc|(?:charge|bill|billed|charged|expense)(?:[ ](?:it|this))?[ ]to|po|order
    |invoice|job|matter|client|department|dept|employee|staff|badge|case|event|group|promo|discount
    |corporate|contract|rate|flights?|train|(?:e-?)?tickets?|booking|reservation|confirmation|conf
    |references?|ref|locator|pnr|itinerary|trip|voucher|credit(?![ ]?card)|room|suite|seat|gate
    |(?:tele)?phone|tel|telefon|mobile|cell|fax|whatsapp|contact|office|work|home|desk
    |(?:call|text|ring|reach)(?:[ ](?:me|us|him|her|them))?(?:[ ](?:on|at))?
    |zip|post(?:al)?[ ]?code|plz|budget|under|max|maximum|up[ ]to|price|fare|total|costs?
    |expires?|expiry|expiring|exp|issued|until|born|dob"""
)
"""A number right beside one of these is harmless, whatever other words are near."""

PURPOSE = _words(
    r"""(?:for|to|on|with)[ ](?:the|this|that|my|our)
    [ ](?:trip|booking|reservation|itinerary|flights?|tickets?|room|hotel|stay)""",
    then=r"(?=:|[ ]is\b)",
)
"""Phrases to ignore: in "my number for this flight is 9123456780", it is no flight number."""

FILLER = re.compile(
    r"""(?:[\s:=\#"'“”,.()*>?!-]|\([^()]{0,40}\)|[^\x00-\x7f]
    |(?<![a-z])(?:numbers?|num|no|nr|id|code|card|account|is|are|was|it|its|s|here|my|his|her|their
        |our|the|new|that|this|ist|lautet|est|es|mein|meine|nummer|num[eé]ro|número)(?![a-z]))*+""",
    re.IGNORECASE | re.VERBOSE,
)
"""All that can stand between a word and a number that is right beside it."""

_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
    |sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"""
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_DAYS = rf"{_DAY}(?:st|nd|rd|th)?(?:[ ]?(?:-|to)[ ]?{_DAY}(?:st|nd|rd|th)?)?"
_YEAR = r"(?:19|20)\d\d"
_CURRENCY = "(?:usd|eur|gbp|jpy|chf|cad|aud|inr|krw|idr|vnd|cny|mxn|brl|sek|nok|dkk|pln|czk|huf)"
_DATE_OR_PRICE = re.compile(
    rf"""[$€£¥₹₩][ ]?\d[\d,.]{{0,14}} | (?<![a-z\d])(?:
      {_YEAR}-[01]\d-[0-3]\d (?:T[\d:]{{4,8}}Z?)?
    | (?<!\d[-./]) (?:{_DAY}([-./]){_DAY}\1(?:{_YEAR}|\d\d) | {_YEAR}([./]){_DAY}\2{_DAY}
        | {_DAY}/(?:{_YEAR}|\d\d?) (?:-{_DAY}/\d\d?)? | {_YEAR}-{_YEAR}
        | \d{{1,7}}[.,]\d\d | \d{{1,3}}(?:,\d{{3}}){{1,3}}(?:\.\d\d)?) (?![-./,]\d)
    | {_DAYS}[ -]?(?:of[ ])?{_MONTH}(?:,?[ -]?{_YEAR}|\d\d)?
    | {_MONTH}\.?[ ]?(?:{_YEAR}|{_DAYS}(?:,?[ ]{_YEAR})?)
    | \d\d?:\d\d(?:[ ]?[ap]m)? | \d{{1,4}}[ ]?[ap]m
    | {_CURRENCY}[ ]?\d[\d,.]{{0,14}}
    | (?:\d{{1,3}}(?:[ .]\d{{3}}){{1,2}}|\d{{1,9}})[ ]?
        (?:{_CURRENCY}|dollars?|euros?|pounds?|yen|won|rupees?|rupiah|dong|pesos?|[$€£¥円])
        (?![ ]?\d)
    | \d{{1,2}}[ -]?(?:nights?|days?|weeks?|adults?|people|rooms?|bags?|stars?|hours?|stops?)
    | \d{{1,7}}[ ](?:miles|points)(?![ ](?:number|account|&|and[ ]more))
    )(?![a-z\d])""",
    re.IGNORECASE | re.VERBOSE,
)


def blank_dates_and_prices(text: str) -> str:
    """Replaces dates, prices, times and counts with BLANK."""
    return _DATE_OR_PRICE.sub(lambda found: BLANK * len(found[0]), text)

"""Common words and first names that are spelled like a place, or like another name of one.

They are never taken from the data as a translation or a short form. A town that really has such
a name keeps it, and a reader is told to look for a cue. All are written as `fold` leaves them.
"""

# ruff: noqa: RUF001

from travelagent.domain.spelling import fold

_ENGLISH = """
    airfield airport alliance along alpha are atlantic bank bar barrow bath bay bear begun bell bend
    best bishop block boom boundary bow brick bright burns bush butler buy can cannon canton capital
    casino cat center central chain chicken chili circle clay coin come commonwealth council crystal
    date deal delta dig drama duck eagle enterprise entrance executive fate federal field flat fleet
    forest gap gay genes globe god goes gold golden grand grants greater green grenade hire hit ho
    hobby hole holiday hook hope horn hub hull humble hurricane imperial independence island jam
    king knock lens liberal liberty lock long male man manage marathon march marks mascot memorial
    metro metropolitan midway mile miles mine mission mobile most mountain much municipal nice
    normal of officer olympic opportunity oral orange pa pace page palm par paradise parent pearl
    peer pen platinum police pop port price punch reading republic retreat rich rifle rivers robe
    rugby sake sale salt same san sandy save say se semi ski split spring springs standard sterling
    summit sunset superior surprise tank temple than thermal time tire tires to tours trail un union
    university us van wa wedding wells wise ye yoga young
"""
_GERMAN = """
    abo aktion auch bau boden daran dazu eisen ende enger erlangen essen fussen galt gar giessen
    grosser haar halle heide hof ihren kamen kanton kita klang lage lander langen leer leiden
    leitung lese lila mach malte merke mitte muhe mut ner neubau norden nur och posen sanger senden
    siegen singen sparte trat waren wetter woche zug
"""
_FRENCH = """
    aime assis atlantique avion bah baise barre bol bougie carrefour cela croix destin dure eau
    esperance fera fiche fier fontaine gare gaucher golfe greve jambes jette la langue libres liege
    lourdes mari medias moche moustique nomme pari peine plaisance plaisir principe racine rousse
    sens seul sienne sucre terme tete tome trinite vise vite
"""
_SPANISH = """
    alegre alerta alta altos aman amarillo anda apartado aventura azul baja banda bando barra barro
    bello bonito burla cabo campamento campana canta capas caro centro cerro chico chino como
    condado constitucion coro coronel crema custodia cuyo dano dara deba delgado dios divino dorado
    encantado encanto espanola esperanza esquina estancia este estrella extrema fomento fria
    frontera fundacion gama gigante gol goma gracia gracias graciosa granja guapo guarda habra
    hermosa hilo hola horizonte iba iman independencia indio isla jurado justicia largo libertad
    limon limpio lista luz madera mala manda mandan masa milagro mito monto mujeres nacimiento nada
    obra onda palacio paredes paro pasaje pasan pico pila placas plano playas poblacion progreso
    providencia pueblo rama reforma refugio registro regla republica reserva retiro rojas ronda
    rosas saco sala salen sali salida salto sana sano seria serian silla sola sombrero tablas tamano
    tanta tapa tarifa taza techo tela tema tenes tienen toma tomar tono triunfo universidad urbana
    valle vasco vaso ventanas ventas villa
"""
_HEBREW = """
    אבדן אולם אופה אופקים איב אירי אכן אסון אקרא באן באנשי בארי באת בירות בלי בלם בניין בנין בצרה
    בקו ברום ברי ברמן בתים גאווה גובה גיור גינה דובי דובר דוחה דמם דפוק דקה דקר האומר האל הוה הווה
    הווי הוי הונאה הנוער הקדש ואין ואינה ואן והן ויין וילה וקשה חלב חמאה חמה טור טירה יון לול לידה
    ליהוה ליוון ליל מאין מאלה מאליה מדין מוביל מין מכה מלאה מלאי מלה מלי מנוס מסה מסרו מעץ מקו נאום
    נואם נורו נטל נסו נפל נשאר נשואה נשר נתיבות סול עדן פונה פוריה פרג פרת ציון קולו קום קורה קין
    קנו קנייה ראינו רחובות רעות רשת שדרות שהם שלם
"""
_FIRST_NAMES = """
    adam alain albert ali alice allen ann anna annette anthony barry brad brandon clark constance
    craig david dick dominique douglas elizabeth gary george hector joanna kim kimberly kyle laura
    leo linda logan lucas marcus martin mary maurice nancy norman philip pilar ron roy stuart sue
    tyler vincent wayne zara אורן איילת אלעד אריאל דויד ירון ישי לאה מוריה מימי סיוון סיון סמי רינה
    שירלי תמרה
"""
_WORDS = frozenset(
    word
    for words in (_ENGLISH, _GERMAN, _FRENCH, _SPANISH, _HEBREW, _FIRST_NAMES)
    for word in words.split()
)


def is_everyday(name: str) -> bool:
    return fold(name) in _WORDS

"""Common English verbs: enough to tell a sentence from a heading without a tagger."""

from nightwiki.values.scanning import words

AUXILIARIES = words(
    """am is are was were has have had do does did will shall would should can cannot could may might must won't
    isn't aren't wasn't weren't hasn't haven't doesn't don't didn't can't shouldn't it's that's there's"""
)
_REGULAR = """accept access acquire act add adopt advise agree aim allow announce answer appear apply appoint approve
    arrange arrive ask assign assist attach attend avoid believe belong bill block book borrow bump call cancel cap
    carry cause change charge check claim clean clear click close collect combine commit complete confirm connect
    consider consist contact contain continue copy count cover create decide decline default define delay delete deliver
    depend deploy describe discuss donate download drop earn elect email employ enable end enjoy enrol ensure enter
    exceed expect expire explain extend fail figure file fill finish fix focus follow fund grab grant handle happen help
    hire host improve include increase inform install introduce invite invoice join kick land lapse last launch learn
    lift limit list listen live load lock log look lower maintain manage match mention merge move need notify occupy
    offer open operate order organise organize own pass pick place plan play post prefer prepare present print process
    produce promise provide publish pull push qualify raise reach receive recommend record reduce refund register
    reimburse reject release remain remember remove renew repeat replace reply report request require reserve reset
    resolve respond retain retire retry return review rotate save schedule seat select serve settle share shift ship
    show sign slip start state stay stop store submit supply support suspend switch sync talk target test track train
    travel treat trigger try turn update upgrade upload use verify visit vote wait walk want watch work
    amount equal measure range total weigh"""
_IRREGULAR = """be; become became; begin began; break broke; bring brought; build built; buy bought; choose chose;
    come came; cost; cut; draw drew; drive drove; eat ate; fall fell; feed fed; feel felt; find found; fit; fly flew;
    forget forgot; freeze froze; get got; give gave; go went; grow grew; hear heard; hit; hold held; keep kept;
    know knew; lead led; leave left; let; lose lost; make made; mean meant; meet met; pay paid; put; read; rise rose;
    run ran; say said; see saw; sell sold; send sent; set; shut; sit sat; speak spoke; spend spent; stand stood;
    stick stuck; take took; teach taught; tell told; think thought; understand understood; win won; write wrote"""

BASE = words(_REGULAR) | {forms.split()[0] for forms in _IRREGULAR.split(";")}
_PAST = {word for forms in _IRREGULAR.split(";") for word in forms.split()[1:]}


def is_past(word: str) -> bool:
    return word in _PAST or (word.endswith("ed") and len(word) > 4 and not word.endswith("eed")) or word == "agreed"


def is_third_person(word: str) -> bool:
    return word.endswith("s") and not BASE.isdisjoint((word[:-1], word.removesuffix("es"), word[:-3] + "y"))

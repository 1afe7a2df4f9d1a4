"""Function words by language. They are not searched for, and they tell which language a passage is in."""

_LISTS = {
    "en": """a about above after again against all also am an and any are as at be because been before being below
        between both but by can cannot could did do does doing during each either few for from further had has have
        having he her here hers herself him himself his how however i if in into is it its itself just me might more
        most must my myself neither no nor not of off on once only onto or other our ours ourselves out over own same
        shall she should so some such than that the their theirs them themselves then there therefore these they this
        those through thus to too under until up upon very was we were what when where whether which while who whom
        whose why will with within would you your yours yourself yourselves""",
    "es": """a al algo algunas algunos ante antes aquí así cada como con contra cual cuando cuál cuáles cuándo cuánta
        cuántas cuánto cuántos cómo de del desde donde durante dónde e el ella ellas ellos en entre era eran es esa
        esas ese eso esos esta estaba estas este esto estos está están fue fueron ha había han hasta hay la las le les
        lo los me mi mis muy más ni no nos nosotros o otra otras otro otros para pero por porque puede pueden que quien
        quién qué se ser si sido sin sobre son su sus sí también te tiene tienen todas todo todos tu un una unas uno
        unos y ya yo él""",
    "de": """aber alle allen als also am an andere anderen auch auf aus bei beim bin bis da damit dann das dass daß dem
        den denn der deren des die dies diese diesem diesen dieser dieses doch dort du durch ein eine einem einen einer
        eines er es für gegen haben hat hatte hatten hier ich ihm ihn ihr ihre ihrem ihren ihrer im in ins ist kann
        kein keine können man mehr mich mir mit muss nach nicht noch nur ob oder ohne schon sehr sein seine seinem
        seinen seiner sich sie sind so soll um und uns unter vom von vor wann war waren warum was weil welche welchem
        welchen welcher welches wenn wer werden wie wir wird wo wurde wurden zu zum zur zwischen über""",
    "fr": """a ainsi alors au aussi aux avait avec avoir avons c' ce cela celle celui ces cet cette chez combien comme
        comment d' dans de depuis des donc dont du elle elles en entre est et eux il ils j' je jusqu' l' la le les leur
        leurs lorsqu' lui m' ma mais me mes moi mon même n' ne ni nos notre nous on ont ou où par pas peut plus pour
        pourquoi qu' quand que quel quelle quelles quels qui quoi s' sa sans se sera ses si son sont sous suis sur t'
        te tous tout toute toutes très tu un une vers vos votre vous y à étaient était été être""",
    "it": """a ad agli ai al all' alla alle anche c' che chi ci come con cosa cui d' da dagli dai dal dall' dalla dalle
        degli dei del dell' della delle dello di dopo dove e ed era erano essere fra fu gli ha hanno ho i il in io l'
        la le lei lo loro lui ma mi molto ne negli nei nel nell' nella nelle noi non o ogni per perché più può quale
        quali quando quella quello questa queste questi questo se si sia sono su sua sue sui sul sull' sulla suo suoi
        tra tutti tutto un un' una uno è""",
    "pt": """a ao aos aquele as até com como da das de dela dele depois do dos e ela elas ele eles em entre era eram
        essa esse esta este está estão eu foi foram há isso isto já lhe mais mas me mesmo meu minha muito na nas nem no
        nos num numa não nós o onde os ou para pela pelas pelo pelos pode por porque quais qual quando que quem se sem
        ser seu seus sobre sua suas são só também tem tinha têm um uma você à às é""",
    "nl": """aan al alle als bij daar dan dat de deze die dit door dus een en er geen haar had heb hebben heeft hem het
        hier hij hoe hun ik in is je kan kunnen maar me meer men met mijn moet na naar niet nog nu of om omdat onder
        ons ook op over te tegen toen tot tussen u uit uw van veel voor waar waarom wanneer waren was wat we wel welke
        werd werden wie wij worden wordt zal ze zich zij zijn zo zonder zou""",
    "sv": """alla allt att av blev bli blir de dem den denna deras dess dessa det detta du där då efter eller en ett
        från för ha hade han hans har hennes hon hur här i inom inte jag kan kunde man med mellan men mig min mot
        mycket ni nu när någon något några och också om oss på sedan sig sin sina sitt ska skulle som så till under upp
        ut utan vad var vara varför varit vem vi vid vilka vilken vilket än är över""",
    "da": """af alle at blev blevet blive bliver da de dem den denne der deres det dette dig disse du efter eller en er
        et for fra ham han hans har havde hende hendes her hos hun hvad hvem hvilke hvis hvor hvordan hvorfor i ikke
        ind jeg kan kunne man med meget mellem men mig min mod noget nogle nu når og også om op os over på sig sin skal
        skulle som så til ud uden under var ved vi vil ville være været""",
    "no": """alle at av ble bli blir blitt da de deg dem den denne der deres det dette disse du eller en er et etter
        for fra ha hadde ham han hans har henne hennes her hos hun hva hvem hvilke hvis hvor hvordan hvorfor i ikke inn
        jeg kan kunne man med meg mellom men min mot mye noe noen nå når og også om opp oss over på seg sin skal skulle
        som så til under ut uten var ved vi vil ville være vært å""",
    "fi": """ei eivät ennen että he hän hänen ja jo joiden joka jonka jos jossa jotka jälkeen kaikki kanssa koska kuin
        kuinka kuitenkin kuka kun me miksi mikä milloin minä missä miten mitä mukaan mutta myös ne niiden niin nyt nämä
        ole olen oli olisi olivat olla ollut on ovat se sekä sen siinä siitä sinä sitä tai te tämä tämän tässä vaan
        vai vaikka vain voi""",
    "pl": """a aby ale bardzo bez bo by być był była było były co czy dla dlaczego do gdy gdzie go i ich ja jak jako je
        jednak jego jej jest jeszcze jeśli już kiedy kto która które którego której który których lub ma mnie może na
        nad nie o od on ona oni oraz po pod przed przez przy się są ta tak także te tego tej ten też to tylko tym w we
        więc z za ze że""",
    "tr": """ama ancak bana bazı ben bir biri biz bu bunu bunun da daha de değil diye en gibi göre hangi hem hep her hiç
        ile ise için kadar kendi ki kim mi mu mı nasıl ne neden nerede o olan olarak olduğu onlar onu onun sen siz
        sonra tarafından tüm ve veya ya yani çok çünkü önce şey şu""",
    "id": """ada adalah akan anda antara apa atau bagaimana bagi bahwa banyak beberapa belum bisa dalam dan dapat dari
        dengan di dia hanya harus ia ini itu jika juga kami karena ke kepada ketika kita lebih mereka namun oleh pada
        para saya sebagai sebuah secara setelah siapa sudah tanpa telah tentang tersebut tetapi tidak untuk yang""",
    "ru": """а без бы был была были было быть в вам вас во вот все всех всё вы где да даже для до его ее ей если есть
        еще ещё её же за и из или им их к как какие какой когда которая которые который которых кто ли между меня мне
        может мы на над нас не нет ни них но о об он она они оно от по под после почему при с себя со так также там то
        того тоже только том ты у уже чем через что чтобы эта эти это этого этой этом этот я""",
    "el": """αλλά αν από αυτά αυτή αυτό αυτός για δεν είναι ένα ένας η ή ήταν θα και κατά με μετά μια να ο οι όπως ότι
        που προς πως σε στα στη στην στις στο στον στους τα τη την της τι τις το τον του τους των ως""",
    "ar": """أن أو أي إذا إلى إن التي الذي الذين بعد بين تلك ثم حتى ذلك على عن عند غير في قبل قد كان كانت كل كما كيف لا
        لم لماذا لن له لها ما ماذا متى مع من منذ هذا هذه هل هم هو هي و وفي وقد ولا ومن وهو""",
    "hi": """अपने इस इसके उन उनके उस एक एवं और कब कर करने कहाँ का कि किया किस की कुछ के कैसे को
        कौन क्या गया जब जो तक तथा तो था थी थे द्वारा नहीं ने पर भी में यह या ये लिए वह
        वे साथ से ही हुआ है हैं हो""",
    "zh": "的 了 是 在 和 与 及 或 也 都 就 而 被 把 这 那 之 吗 呢 吧 么 什 哪 什么 哪些 怎么 如何 這 與 嗎 麼 什麼",
    "ja": """の に は を た が で て と し れ さ も な か い る す ま ら り っ う だ こ ん
        です ます した して する いる ある から まで こと この その これ それ など され
        れる れた ない には では とは すか""",
    "ko": "이 가 은 는 을 를 의 에 와 과 도 로 다 한 하 고 에서 으로 이다 하는 했다 한다 니다 습니 있다",
}

STOP_WORDS = {language: frozenset(words.casefold().split()) for language, words in _LISTS.items()}

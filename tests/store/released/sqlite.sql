PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE microclust_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT microclust_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO microclust_version VALUES('0001');
CREATE TABLE accounts (
	run_id INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	comments INTEGER NOT NULL, 
	clusters INTEGER NOT NULL, 
	score INTEGER NOT NULL, 
	reasons TEXT, 
	evidence TEXT, 
	PRIMARY KEY (run_id, author)
);
INSERT INTO accounts VALUES(3,'flooder',9,2,75,'posted one text 8 times; 8 comments in probable spam; 6 comments within 5 min; across 5 posts','[{"sign":"flood","repeats":8},{"sign":"in_spam","in_spam":8},{"sign":"burst","burst":6,"minutes":5},{"sign":"posts","posts":5}]');
INSERT INTO accounts VALUES(4,'flooder',9,2,75,'posted one text 8 times; 8 comments in probable spam; 6 comments within 5 min; across 5 posts','[{"sign":"flood","repeats":8},{"sign":"in_spam","in_spam":8},{"sign":"burst","burst":6,"minutes":5},{"sign":"posts","posts":5}]');
CREATE TABLE campaign_counter (
	counter_id INTEGER NOT NULL, 
	last_campaign_id INTEGER NOT NULL, 
	PRIMARY KEY (counter_id)
);
INSERT INTO campaign_counter VALUES(1,12);
CREATE TABLE campaign_variants (
	variant BIGINT NOT NULL, 
	campaign_id INTEGER NOT NULL, 
	PRIMARY KEY (variant, campaign_id)
)
 WITHOUT ROWID

;
INSERT INTO campaign_variants VALUES(-9049137277971681762,4);
INSERT INTO campaign_variants VALUES(-8915643194729976651,7);
INSERT INTO campaign_variants VALUES(-6162265029814782746,5);
INSERT INTO campaign_variants VALUES(-2700690580555432790,3);
INSERT INTO campaign_variants VALUES(-1631175602513196928,11);
INSERT INTO campaign_variants VALUES(-1496410167323529070,2);
INSERT INTO campaign_variants VALUES(-241426893752144770,2);
INSERT INTO campaign_variants VALUES(89316581693542849,9);
INSERT INTO campaign_variants VALUES(1998834484133751563,10);
INSERT INTO campaign_variants VALUES(3885851166307523597,7);
INSERT INTO campaign_variants VALUES(4655155751676640893,8);
INSERT INTO campaign_variants VALUES(5226110071841568731,6);
INSERT INTO campaign_variants VALUES(6055379934237171221,6);
INSERT INTO campaign_variants VALUES(6348012095794095159,8);
INSERT INTO campaign_variants VALUES(7621816808198732862,12);
INSERT INTO campaign_variants VALUES(8044352814797381841,1);
CREATE TABLE campaigns (
	campaign_id INTEGER NOT NULL, 
	first_day DATE NOT NULL, 
	PRIMARY KEY (campaign_id)
);
INSERT INTO campaigns VALUES(1,'2026-03-01');
INSERT INTO campaigns VALUES(2,'2026-03-02');
INSERT INTO campaigns VALUES(3,'2026-03-02');
INSERT INTO campaigns VALUES(4,'2026-03-02');
INSERT INTO campaigns VALUES(5,'2026-03-02');
INSERT INTO campaigns VALUES(6,'2026-03-02');
INSERT INTO campaigns VALUES(7,'2026-03-02');
INSERT INTO campaigns VALUES(8,'2026-03-02');
INSERT INTO campaigns VALUES(9,'2026-03-02');
INSERT INTO campaigns VALUES(10,'2026-03-02');
INSERT INTO campaigns VALUES(11,'2026-03-03');
INSERT INTO campaigns VALUES(12,'2026-03-03');
CREATE TABLE clusters (
	cluster_id INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	family_id INTEGER NOT NULL, 
	campaign_id INTEGER, 
	score INTEGER NOT NULL, 
	size INTEGER NOT NULL, 
	variants INTEGER NOT NULL, 
	authors INTEGER, 
	posts INTEGER, 
	digest BIGINT NOT NULL, 
	wording BIGINT NOT NULL, 
	contacts BIGINT, 
	is_short BOOLEAN NOT NULL, 
	direct_verdict_id INTEGER, 
	verdict_id INTEGER, 
	uncovered INTEGER, 
	sample_text TEXT NOT NULL, 
	keywords TEXT, 
	reasons TEXT, 
	evidence TEXT, 
	PRIMARY KEY (cluster_id)
);
INSERT INTO clusters VALUES(2000000001,2,2000000001,2,88,3,2,3,3,7420790093348109735,-7567894879059918925,-168138526234544781,0,2,NULL,NULL,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','点数 发票 qq 付款 正规','soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; same QQ number in 3 comments (123450001); 3 accounts across 3 posts','[{"sign":"phrases","phrases":"欢迎咨询, 正规发票, 代开, 优惠"},{"sign":"same_contact","kind":"qq","value":"123450001","carriers":3},{"sign":"spread","authors":3,"posts":3}]');
INSERT INTO clusters VALUES(2000000002,2,2000000002,3,83,2,1,2,2,8227174069257339485,512699389884092923,-453081579758597589,0,9,NULL,NULL,'无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001','征信 放款 小额贷款 daikuan0001 抵押','soliciting phrases: 加微信, 当天放款, 抵押, 贷款; same WeChat id in 2 comments (daikuan_0001); 2 accounts across 2 posts','[{"sign":"phrases","phrases":"加微信, 当天放款, 抵押, 贷款"},{"sign":"same_contact","kind":"wechat","value":"daikuan_0001","carriers":2},{"sign":"spread","authors":2,"posts":2}]');
INSERT INTO clusters VALUES(2000000003,2,2000000003,4,68,2,1,2,2,-1559300246715976790,-3828490823771168582,NULL,0,6,NULL,NULL,'招聘网络兼职打字员在家就能做工资日结时间自由多劳多得','多劳多得 打字员 兼职 招聘 在家','soliciting phrases: 工资日结, 网络兼职, 在家, 招聘; 2 accounts across 2 posts','[{"sign":"phrases","phrases":"工资日结, 网络兼职, 在家, 招聘"},{"sign":"spread","authors":2,"posts":2}]');
INSERT INTO clusters VALUES(2000000004,2,2000000004,5,5,2,1,2,2,-2116611278606941825,9080306528050808498,NULL,0,NULL,NULL,NULL,'Replica watches at factory prices with free shipping to every country','replica watches at factory prices','soliciting phrases: free shipping','[{"sign":"phrases","phrases":"free shipping"}]');
INSERT INTO clusters VALUES(2000000005,2,2000000005,6,0,3,2,3,3,-659258310085371774,-5144606809188249225,NULL,0,10,NULL,NULL,'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa','alfa bravo charlie delta echo','alike, with no other sign of spam','[{"sign":"nothing"}]');
INSERT INTO clusters VALUES(2000000006,2,2000000005,7,0,3,2,3,3,141742247255730518,-3394302624275817843,NULL,0,11,NULL,NULL,'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two','mike november oscar papa quebec','alike, with no other sign of spam','[{"sign":"nothing"}]');
INSERT INTO clusters VALUES(2000000007,2,2000000007,8,0,2,1,2,2,7388184345288929356,4943657298025445939,NULL,0,3,NULL,NULL,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','跑得快 老虎 尾巴 奇怪 两只','alike, with no other sign of spam','[{"sign":"nothing"}]');
INSERT INTO clusters VALUES(2000000008,2,2000000008,9,0,2,1,2,2,8426807036359980233,7770501013428564972,NULL,1,4,NULL,NULL,'好评返现','好评','a short or common phrase','[{"sign":"stock"}]');
INSERT INTO clusters VALUES(2000000009,2,2000000009,10,0,2,1,2,2,-5276985394144903775,6391018281039918092,NULL,0,NULL,NULL,NULL,'春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下','唱着歌 山岗 风吹 河边 落下','alike, with no other sign of spam','[{"sign":"nothing"}]');
INSERT INTO clusters VALUES(3000000001,3,3000000001,2,100,3,2,3,3,5199981260144447021,-7567894879059918925,-168138526234544781,0,NULL,2,0,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','点数 发票 qq 付款 正规','matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts','[{"sign":"judged_spam"},{"sign":"phrases","phrases":"欢迎咨询, 正规发票, 代开, 优惠"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"qq","value":"123450001","carriers":3},{"sign":"spread","authors":3,"posts":3}]');
INSERT INTO clusters VALUES(3000000002,3,3000000002,3,100,2,1,2,2,-8147840772845957122,512699389884092923,-453081579758597589,0,NULL,9,0,'无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001','征信 放款 小额贷款 daikuan0001 抵押','matches a text judged spam; soliciting phrases: 加微信, 当天放款, 抵押, 贷款; carries a contact from a text judged spam; same WeChat id in 2 comments (daikuan_0001); 2 accounts across 2 posts','[{"sign":"judged_spam"},{"sign":"phrases","phrases":"加微信, 当天放款, 抵押, 贷款"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"wechat","value":"daikuan_0001","carriers":2},{"sign":"spread","authors":2,"posts":2}]');
INSERT INTO clusters VALUES(3000000003,3,3000000003,6,97,3,2,3,3,5509808654870978658,-5144606809188249225,NULL,0,NULL,10,0,'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa','alfa bravo charlie delta echo','matches a text judged spam','[{"sign":"judged_spam"}]');
INSERT INTO clusters VALUES(3000000004,3,3000000003,7,97,3,2,3,3,-8973762021639201005,-3394302624275817843,NULL,0,NULL,11,0,'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two','mike november oscar papa quebec','matches a text judged spam','[{"sign":"judged_spam"}]');
INSERT INTO clusters VALUES(3000000005,3,3000000005,9,82,2,1,2,2,-5900246309077363062,7770501013428564972,NULL,1,NULL,NULL,NULL,'好评返现','好评','matches a text judged spam','[{"sign":"judged_spam"}]');
INSERT INTO clusters VALUES(3000000006,3,3000000006,4,68,2,1,2,2,-6206383687308208031,-3828490823771168582,NULL,0,NULL,NULL,NULL,'招聘网络兼职打字员在家就能做工资日结时间自由多劳多得','多劳多得 打字员 兼职 招聘 在家','soliciting phrases: 工资日结, 网络兼职, 在家, 招聘; 2 accounts across 2 posts','[{"sign":"phrases","phrases":"工资日结, 网络兼职, 在家, 招聘"},{"sign":"spread","authors":2,"posts":2}]');
INSERT INTO clusters VALUES(3000000007,3,3000000007,11,63,8,1,1,5,230240646934306002,-2215394125486877995,NULL,0,NULL,NULL,NULL,'快来看看我的主页每天都有惊喜等着你😀','主页 惊喜 每天 看看','8 such comments from one account; across 5 posts; 5 comments within 4 min','[{"sign":"one_account","repeats":8},{"sign":"posts","posts":5},{"sign":"burst","burst":5,"minutes":4}]');
INSERT INTO clusters VALUES(3000000008,3,3000000008,5,5,2,1,2,2,-4943158321861930612,9080306528050808498,NULL,0,NULL,NULL,NULL,'Replica watches at factory prices with free shipping to every country','replica watches at factory prices','soliciting phrases: free shipping','[{"sign":"phrases","phrases":"free shipping"}]');
INSERT INTO clusters VALUES(3000000009,3,3000000009,12,5,2,1,2,2,3848503502723223664,174790653624974146,NULL,0,NULL,NULL,NULL,'出售各类游戏账号装备金币价格全网最低安全可靠秒发货','发货 安全可靠 全网 账号 金币','soliciting phrases: 出售','[{"sign":"phrases","phrases":"出售"}]');
INSERT INTO clusters VALUES(3000000010,3,3000000010,8,0,3,1,3,2,8512425899709727728,4943657298025445939,NULL,0,NULL,3,0,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','跑得快 老虎 尾巴 奇怪 两只','judged ok','[{"sign":"judged_ok"}]');
INSERT INTO clusters VALUES(3000000011,3,3000000011,10,0,2,1,2,2,-1573416298264488232,6391018281039918092,NULL,0,NULL,NULL,NULL,'春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下','唱着歌 山岗 风吹 河边 落下','alike, with no other sign of spam','[{"sign":"nothing"}]');
INSERT INTO clusters VALUES(4000000001,4,4000000001,2,100,3,2,3,3,5199981260144447021,-7567894879059918925,-168138526234544781,0,NULL,2,0,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','点数 发票 qq 付款 正规','matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts','[{"sign":"judged_spam"},{"sign":"phrases","phrases":"欢迎咨询, 正规发票, 代开, 优惠"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"qq","value":"123450001","carriers":3},{"sign":"spread","authors":3,"posts":3}]');
INSERT INTO clusters VALUES(4000000002,4,4000000002,3,100,2,1,2,2,-8147840772845957122,512699389884092923,-453081579758597589,0,NULL,9,0,'无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001','征信 放款 小额贷款 daikuan0001 抵押','matches a text judged spam; soliciting phrases: 加微信, 当天放款, 抵押, 贷款; carries a contact from a text judged spam; same WeChat id in 2 comments (daikuan_0001); 2 accounts across 2 posts','[{"sign":"judged_spam"},{"sign":"phrases","phrases":"加微信, 当天放款, 抵押, 贷款"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"wechat","value":"daikuan_0001","carriers":2},{"sign":"spread","authors":2,"posts":2}]');
INSERT INTO clusters VALUES(4000000003,4,4000000003,6,97,3,2,3,3,5509808654870978658,-5144606809188249225,NULL,0,NULL,10,0,'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa','alfa bravo charlie delta echo','matches a text judged spam','[{"sign":"judged_spam"}]');
INSERT INTO clusters VALUES(4000000004,4,4000000003,7,97,3,2,3,3,-8973762021639201005,-3394302624275817843,NULL,0,NULL,11,0,'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two','mike november oscar papa quebec','matches a text judged spam','[{"sign":"judged_spam"}]');
INSERT INTO clusters VALUES(4000000005,4,4000000005,9,82,2,1,2,2,-5900246309077363062,7770501013428564972,NULL,1,NULL,NULL,NULL,'好评返现','好评','matches a text judged spam','[{"sign":"judged_spam"}]');
INSERT INTO clusters VALUES(4000000006,4,4000000006,11,63,8,1,1,5,230240646934306002,-2215394125486877995,NULL,0,NULL,NULL,NULL,'快来看看我的主页每天都有惊喜等着你😀','主页 惊喜 每天 看看','8 such comments from one account; across 5 posts; 5 comments within 4 min','[{"sign":"one_account","repeats":8},{"sign":"posts","posts":5},{"sign":"burst","burst":5,"minutes":4}]');
INSERT INTO clusters VALUES(4000000007,4,4000000007,8,0,3,1,3,2,8512425899709727728,4943657298025445939,NULL,0,NULL,3,0,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','跑得快 老虎 尾巴 奇怪 两只','judged ok','[{"sign":"judged_ok"}]');
INSERT INTO clusters VALUES(5000000001,5,5000000001,2,100,3,2,3,3,8072431494321992312,-7567894879059918925,-168138526234544781,0,NULL,2,0,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','点数 发票 qq 付款 正规','matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts','[{"sign":"judged_spam"},{"sign":"phrases","phrases":"欢迎咨询, 正规发票, 代开, 优惠"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"qq","value":"123450001","carriers":3},{"sign":"spread","authors":3,"posts":3}]');
INSERT INTO clusters VALUES(5000000002,5,5000000002,1,99,2,1,2,2,-8459253804929378241,-7444111497992060715,NULL,0,NULL,1,0,'线上真人娱乐城注册就送彩金提款秒到账信誉第一','信誉第一 提款 娱乐城 真人 注册','matches a text judged spam; soliciting phrases: 注册就送, 到账, 娱乐城, 彩金; 2 accounts across 2 posts','[{"sign":"judged_spam"},{"sign":"phrases","phrases":"注册就送, 到账, 娱乐城, 彩金"},{"sign":"spread","authors":2,"posts":2}]');
INSERT INTO clusters VALUES(5000000003,5,5000000003,9,82,2,1,2,2,7612112606189937125,7770501013428564972,NULL,1,NULL,NULL,NULL,'好评返现','好评','matches a text judged spam','[{"sign":"judged_spam"}]');
INSERT INTO clusters VALUES(5000000004,5,5000000004,8,40,3,2,3,2,929635279868782390,4943657298025445939,-1148698595831901766,0,NULL,NULL,NULL,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','跑得快 老虎 尾巴 奇怪 两只','judged ok before, but now has a new contact; carries QQ number 123450002; judged ok','[{"sign":"new_contact"},{"sign":"one_contact","kind":"qq","value":"123450002"},{"sign":"judged_ok"}]');
INSERT INTO clusters VALUES(5000000005,5,5000000005,12,5,2,1,2,2,4666753802222832104,174790653624974146,NULL,0,NULL,NULL,NULL,'出售各类游戏账号装备金币价格全网最低安全可靠秒发货','发货 安全可靠 全网 账号 金币','soliciting phrases: 出售','[{"sign":"phrases","phrases":"出售"}]');
INSERT INTO clusters VALUES(6000000001,6,6000000001,NULL,100,3,2,3,3,8072431494321992312,-7567894879059918925,-168138526234544781,0,NULL,2,0,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','点数 发票 qq 付款 正规','matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts','[{"sign":"judged_spam"},{"sign":"phrases","phrases":"欢迎咨询, 正规发票, 代开, 优惠"},{"sign":"spam_contact"},{"sign":"same_contact","kind":"qq","value":"123450001","carriers":3},{"sign":"spread","authors":3,"posts":3}]');
INSERT INTO clusters VALUES(6000000002,6,6000000002,NULL,99,2,1,2,2,-8459253804929378241,-7444111497992060715,NULL,0,NULL,1,0,'线上真人娱乐城注册就送彩金提款秒到账信誉第一','信誉第一 提款 娱乐城 真人 注册','matches a text judged spam; soliciting phrases: 注册就送, 到账, 娱乐城, 彩金; 2 accounts across 2 posts','[{"sign":"judged_spam"},{"sign":"phrases","phrases":"注册就送, 到账, 娱乐城, 彩金"},{"sign":"spread","authors":2,"posts":2}]');
INSERT INTO clusters VALUES(6000000003,6,6000000003,NULL,82,2,1,2,2,7612112606189937125,7770501013428564972,NULL,1,NULL,NULL,NULL,'好评返现','好评','matches a text judged spam','[{"sign":"judged_spam"}]');
INSERT INTO clusters VALUES(6000000004,6,6000000004,NULL,40,3,2,3,2,929635279868782390,4943657298025445939,-1148698595831901766,0,NULL,NULL,NULL,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','跑得快 老虎 尾巴 奇怪 两只','judged ok before, but now has a new contact; carries QQ number 123450002; judged ok','[{"sign":"new_contact"},{"sign":"one_contact","kind":"qq","value":"123450002"},{"sign":"judged_ok"}]');
CREATE TABLE comments (
	run_id INTEGER NOT NULL, 
	record BIGINT NOT NULL, 
	cluster_id INTEGER, 
	variant BIGINT, 
	similarity DOUBLE, 
	is_representative BOOLEAN NOT NULL, 
	set_aside BOOLEAN NOT NULL, 
	verdict_id INTEGER, 
	comment_id TEXT NOT NULL, 
	author TEXT, 
	post TEXT, 
	posted_at DATETIME, 
	text TEXT NOT NULL, 
	PRIMARY KEY (run_id, record)
)
 WITHOUT ROWID

;
INSERT INTO comments VALUES(2,1,2000000001,-1496410167323529070,1.0,1,0,NULL,'c201','seller1','p1','2026-03-02 02:01:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(2,2,2000000001,-1496410167323529070,1.0,0,0,NULL,'c202','seller2','p2','2026-03-02 02:02:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(2,3,2000000001,-241426893752144770,0.94444399999999995021,0,0,NULL,'c203','seller3','p3','2026-03-02 02:03:00','你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(2,4,2000000002,-2700690580555432790,1.0,1,0,NULL,'c208','lender1','p3','2026-03-02 02:08:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001');
INSERT INTO comments VALUES(2,5,2000000002,-2700690580555432790,1.0,0,0,NULL,'c209','lender2','p4','2026-03-02 02:09:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001');
INSERT INTO comments VALUES(2,6,2000000003,-9049137277971681762,1.0,1,0,NULL,'c210','recruiter1','p0','2026-03-02 02:10:00','招聘网络兼职打字员在家就能做工资日结时间自由多劳多得');
INSERT INTO comments VALUES(2,7,2000000003,-9049137277971681762,1.0,0,0,NULL,'c211','recruiter2','p1','2026-03-02 02:11:00','招聘网络兼职打字员在家就能做工资日结时间自由多劳多得');
INSERT INTO comments VALUES(2,8,2000000004,-6162265029814782746,1.0,1,0,NULL,'c214','watch1','p4','2026-03-02 02:14:00','Replica watches at factory prices with free shipping to every country');
INSERT INTO comments VALUES(2,9,2000000004,-6162265029814782746,1.0,0,0,NULL,'c215','watch2','p0','2026-03-02 02:15:00','Replica watches at factory prices with free shipping to every country');
INSERT INTO comments VALUES(2,10,2000000005,5226110071841568731,1.0,1,0,NULL,'c216','drifter0','p1','2026-03-02 02:16:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa');
INSERT INTO comments VALUES(2,11,2000000005,5226110071841568731,1.0,0,0,NULL,'c217','drifter0b','p2','2026-03-02 02:17:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa');
INSERT INTO comments VALUES(2,12,2000000005,6055379934237171221,0.61904800000000004267,0,0,NULL,'c218','drifter1','p3','2026-03-02 02:18:00','echo foxtrot golf hotel india juliett kilo lima mike november oscar papa quebec romeo sierra tango');
INSERT INTO comments VALUES(2,13,2000000006,-8915643194729976651,0.5789469999999999894,0,0,NULL,'c219','drifter2','p4','2026-03-02 02:19:00','india juliett kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray');
INSERT INTO comments VALUES(2,14,2000000006,3885851166307523597,1.0,1,0,NULL,'c220','drifter3','p0','2026-03-02 02:20:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two');
INSERT INTO comments VALUES(2,15,2000000006,3885851166307523597,1.0,0,0,NULL,'c221','drifter3b','p1','2026-03-02 02:21:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two');
INSERT INTO comments VALUES(2,16,2000000007,6348012095794095159,1.0,1,0,NULL,'c204','fan1','p4','2026-03-02 02:04:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(2,17,2000000007,6348012095794095159,1.0,0,0,NULL,'c205','fan2','p0','2026-03-02 02:05:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(2,18,2000000008,89316581693542849,1.0,1,0,NULL,'c206','shill1','p1','2026-03-02 02:06:00','好评返现');
INSERT INTO comments VALUES(2,19,2000000008,89316581693542849,1.0,0,0,NULL,'c207','shill2','p2','2026-03-02 02:07:00','好评返现');
INSERT INTO comments VALUES(2,20,2000000009,1998834484133751563,1.0,1,0,NULL,'c212','poet1','p2','2026-03-02 02:12:00','春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下');
INSERT INTO comments VALUES(2,21,2000000009,1998834484133751563,1.0,0,0,NULL,'c213','poet2','p3','2026-03-02 02:13:00','春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下');
INSERT INTO comments VALUES(3,1,3000000001,-1496410167323529070,1.0,1,0,2,'c301','seller1','p1','2026-03-03 02:01:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(3,2,3000000001,-1496410167323529070,1.0,0,0,2,'c302','seller2','p2','2026-03-03 02:02:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(3,3,3000000001,-241426893752144770,0.94444399999999995021,0,0,2,'c303','seller3','p3','2026-03-03 02:03:00','你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(3,4,3000000002,-2700690580555432790,1.0,1,0,9,'c308','lender1','p3','2026-03-03 02:08:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001');
INSERT INTO comments VALUES(3,5,3000000002,-2700690580555432790,1.0,0,0,9,'c309','lender2','p4','2026-03-03 02:09:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001');
INSERT INTO comments VALUES(3,6,3000000003,5226110071841568731,1.0,1,0,10,'c316','drifter0','p1','2026-03-03 02:16:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa');
INSERT INTO comments VALUES(3,7,3000000003,5226110071841568731,1.0,0,0,10,'c317','drifter0b','p2','2026-03-03 02:17:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa');
INSERT INTO comments VALUES(3,8,3000000003,6055379934237171221,0.61904800000000004267,0,0,10,'c318','drifter1','p3','2026-03-03 02:18:00','echo foxtrot golf hotel india juliett kilo lima mike november oscar papa quebec romeo sierra tango');
INSERT INTO comments VALUES(3,9,3000000004,-8915643194729976651,0.5789469999999999894,0,0,11,'c319','drifter2','p4','2026-03-03 02:19:00','india juliett kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray');
INSERT INTO comments VALUES(3,10,3000000004,3885851166307523597,1.0,1,0,11,'c320','drifter3','p0','2026-03-03 02:20:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two');
INSERT INTO comments VALUES(3,11,3000000004,3885851166307523597,1.0,0,0,11,'c321','drifter3b','p1','2026-03-03 02:21:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two');
INSERT INTO comments VALUES(3,12,3000000005,89316581693542849,1.0,1,0,4,'c306','shill1','p1','2026-03-03 02:06:00','好评返现');
INSERT INTO comments VALUES(3,13,3000000005,89316581693542849,1.0,0,0,NULL,'c307','customer','p2','2026-03-03 02:07:00','好评返现');
INSERT INTO comments VALUES(3,14,3000000006,-9049137277971681762,1.0,1,0,NULL,'c310','recruiter1','p0','2026-03-03 02:10:00','招聘网络兼职打字员在家就能做工资日结时间自由多劳多得');
INSERT INTO comments VALUES(3,15,3000000006,-9049137277971681762,1.0,0,0,NULL,'c311','recruiter2','p1','2026-03-03 02:11:00','招聘网络兼职打字员在家就能做工资日结时间自由多劳多得');
INSERT INTO comments VALUES(3,16,3000000007,-1631175602513196928,1.0,1,0,NULL,'c322','flooder','p2','2026-03-03 02:22:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(3,17,3000000007,-1631175602513196928,1.0,0,0,NULL,'c323','flooder','p3','2026-03-03 02:23:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(3,18,3000000007,-1631175602513196928,1.0,0,0,NULL,'c324','flooder','p4','2026-03-03 02:24:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(3,19,3000000007,-1631175602513196928,1.0,0,0,NULL,'c325','flooder','p0','2026-03-03 02:25:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(3,20,3000000007,-1631175602513196928,1.0,0,0,NULL,'c326','flooder','p1','2026-03-03 02:26:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(3,21,3000000007,-1631175602513196928,1.0,0,0,NULL,'c327','flooder','p2','2026-03-03 02:27:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(3,22,3000000007,-1631175602513196928,1.0,0,0,NULL,'c328','flooder','p3','2026-03-03 02:28:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(3,23,3000000007,-1631175602513196928,1.0,0,0,NULL,'c329','flooder','p4','2026-03-03 02:29:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(3,24,3000000008,-6162265029814782746,1.0,1,0,NULL,'c314','watch1','p4','2026-03-03 02:14:00','Replica watches at factory prices with free shipping to every country');
INSERT INTO comments VALUES(3,25,3000000008,-6162265029814782746,1.0,0,0,NULL,'c315','watch2','p0','2026-03-03 02:15:00','Replica watches at factory prices with free shipping to every country');
INSERT INTO comments VALUES(3,26,3000000009,7621816808198732862,1.0,1,0,NULL,'c331','gamer1','p1','2026-03-03 02:31:00','出售各类游戏账号装备金币价格全网最低安全可靠秒发货');
INSERT INTO comments VALUES(3,27,3000000009,7621816808198732862,1.0,0,0,NULL,'c332','gamer2','p2','2026-03-03 02:32:00','出售各类游戏账号装备金币价格全网最低安全可靠秒发货');
INSERT INTO comments VALUES(3,28,3000000010,6348012095794095159,1.0,1,0,3,'c304','fan1','p4','2026-03-03 02:04:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(3,29,3000000010,6348012095794095159,1.0,0,0,3,'c305','fan2','p0','2026-03-03 02:05:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(3,30,3000000010,6348012095794095159,1.0,0,0,3,'c330','flooder','p0','2026-03-03 02:30:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(3,31,3000000011,1998834484133751563,1.0,1,0,NULL,'c312','poet1','p2','2026-03-03 02:12:00','春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下');
INSERT INTO comments VALUES(3,32,3000000011,1998834484133751563,1.0,0,0,NULL,'c313','poet2','p3','2026-03-03 02:13:00','春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下');
INSERT INTO comments VALUES(4,1,4000000001,-1496410167323529070,1.0,1,0,2,'c301','seller1','p1','2026-03-03 02:01:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(4,2,4000000001,-1496410167323529070,1.0,0,0,2,'c302','seller2','p2','2026-03-03 02:02:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(4,3,4000000001,-241426893752144770,0.94444399999999995021,0,0,2,'c303','seller3','p3','2026-03-03 02:03:00','你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(4,4,4000000002,-2700690580555432790,1.0,1,0,9,'c308','lender1','p3','2026-03-03 02:08:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001');
INSERT INTO comments VALUES(4,5,4000000002,-2700690580555432790,1.0,0,0,9,'c309','lender2','p4','2026-03-03 02:09:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001');
INSERT INTO comments VALUES(4,6,4000000003,5226110071841568731,1.0,1,0,10,'c316','drifter0','p1','2026-03-03 02:16:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa');
INSERT INTO comments VALUES(4,7,4000000003,5226110071841568731,1.0,0,0,10,'c317','drifter0b','p2','2026-03-03 02:17:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa');
INSERT INTO comments VALUES(4,8,4000000003,6055379934237171221,0.61904800000000004267,0,0,10,'c318','drifter1','p3','2026-03-03 02:18:00','echo foxtrot golf hotel india juliett kilo lima mike november oscar papa quebec romeo sierra tango');
INSERT INTO comments VALUES(4,9,4000000004,-8915643194729976651,0.5789469999999999894,0,0,11,'c319','drifter2','p4','2026-03-03 02:19:00','india juliett kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray');
INSERT INTO comments VALUES(4,10,4000000004,3885851166307523597,1.0,1,0,11,'c320','drifter3','p0','2026-03-03 02:20:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two');
INSERT INTO comments VALUES(4,11,4000000004,3885851166307523597,1.0,0,0,11,'c321','drifter3b','p1','2026-03-03 02:21:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two');
INSERT INTO comments VALUES(4,12,4000000005,89316581693542849,1.0,1,0,4,'c306','shill1','p1','2026-03-03 02:06:00','好评返现');
INSERT INTO comments VALUES(4,13,4000000005,89316581693542849,1.0,0,0,NULL,'c307','customer','p2','2026-03-03 02:07:00','好评返现');
INSERT INTO comments VALUES(4,14,4000000006,-1631175602513196928,1.0,1,0,NULL,'c322','flooder','p2','2026-03-03 02:22:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(4,15,4000000006,-1631175602513196928,1.0,0,0,NULL,'c323','flooder','p3','2026-03-03 02:23:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(4,16,4000000006,-1631175602513196928,1.0,0,0,NULL,'c324','flooder','p4','2026-03-03 02:24:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(4,17,4000000006,-1631175602513196928,1.0,0,0,NULL,'c325','flooder','p0','2026-03-03 02:25:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(4,18,4000000006,-1631175602513196928,1.0,0,0,NULL,'c326','flooder','p1','2026-03-03 02:26:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(4,19,4000000006,-1631175602513196928,1.0,0,0,NULL,'c327','flooder','p2','2026-03-03 02:27:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(4,20,4000000006,-1631175602513196928,1.0,0,0,NULL,'c328','flooder','p3','2026-03-03 02:28:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(4,21,4000000006,-1631175602513196928,1.0,0,0,NULL,'c329','flooder','p4','2026-03-03 02:29:00','快来看看我的主页每天都有惊喜等着你😀');
INSERT INTO comments VALUES(4,22,4000000007,6348012095794095159,1.0,1,0,3,'c304','fan1','p4','2026-03-03 02:04:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(4,23,4000000007,6348012095794095159,1.0,0,0,3,'c305','fan2','p0','2026-03-03 02:05:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(4,24,4000000007,6348012095794095159,1.0,0,0,3,'c330','flooder','p0','2026-03-03 02:30:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(5,1,5000000001,-1496410167323529070,1.0,1,0,2,'c403','seller1','p3','2026-03-04 02:03:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(5,2,5000000001,-1496410167323529070,1.0,0,0,2,'c404','seller2','p4','2026-03-04 02:04:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(5,3,5000000001,-241426893752144770,0.94444399999999995021,0,0,2,'c405','seller3','p0','2026-03-04 02:05:00','你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(5,4,5000000002,8044352814797381841,1.0,1,0,1,'c401','casino1','p1','2026-03-04 02:01:00','线上真人娱乐城注册就送彩金提款秒到账信誉第一');
INSERT INTO comments VALUES(5,5,5000000002,8044352814797381841,1.0,0,0,1,'c402','casino2','p2','2026-03-04 02:02:00','线上真人娱乐城注册就送彩金提款秒到账信誉第一');
INSERT INTO comments VALUES(5,6,5000000003,89316581693542849,1.0,1,0,4,'c408','shill1','p3','2026-03-04 02:08:00','好评返现');
INSERT INTO comments VALUES(5,7,5000000003,89316581693542849,1.0,0,0,NULL,'c409','customer','p4','2026-03-04 02:09:00','好评返现');
INSERT INTO comments VALUES(5,8,5000000004,6348012095794095159,1.0,1,0,3,'c406','fan1','p1','2026-03-04 02:06:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(5,9,5000000004,6348012095794095159,1.0,0,0,3,'c407','fan2','p2','2026-03-04 02:07:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(5,10,5000000004,4655155751676640893,0.81818199999999996485,0,0,NULL,'c412','mimic','p2','2026-03-04 02:12:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪 QQ 123450002');
INSERT INTO comments VALUES(5,11,5000000005,7621816808198732862,1.0,1,0,NULL,'c410','gamer1','p0','2026-03-04 02:10:00','出售各类游戏账号装备金币价格全网最低安全可靠秒发货');
INSERT INTO comments VALUES(5,12,5000000005,7621816808198732862,1.0,0,0,NULL,'c411','gamer2','p1','2026-03-04 02:11:00','出售各类游戏账号装备金币价格全网最低安全可靠秒发货');
INSERT INTO comments VALUES(5,13,NULL,-4555415281005329311,NULL,0,0,NULL,'c413','helper','p3','2026-03-04 02:13:00','有问题可以发邮件给 help@example.com 找我');
INSERT INTO comments VALUES(6,1,6000000001,-1496410167323529070,1.0,1,0,2,'c403','seller1','p3','2026-03-04 02:03:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(6,2,6000000001,-1496410167323529070,1.0,0,0,2,'c404','seller2','p4','2026-03-04 02:04:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(6,3,6000000001,-241426893752144770,0.94444399999999995021,0,0,2,'c405','seller3','p0','2026-03-04 02:05:00','你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001');
INSERT INTO comments VALUES(6,4,6000000002,8044352814797381841,1.0,1,0,1,'c401','casino1','p1','2026-03-04 02:01:00','线上真人娱乐城注册就送彩金提款秒到账信誉第一');
INSERT INTO comments VALUES(6,5,6000000002,8044352814797381841,1.0,0,0,1,'c402','casino2','p2','2026-03-04 02:02:00','线上真人娱乐城注册就送彩金提款秒到账信誉第一');
INSERT INTO comments VALUES(6,6,6000000003,89316581693542849,1.0,1,0,4,'c408','shill1','p3','2026-03-04 02:08:00','好评返现');
INSERT INTO comments VALUES(6,7,6000000003,89316581693542849,1.0,0,0,NULL,'c409','customer','p4','2026-03-04 02:09:00','好评返现');
INSERT INTO comments VALUES(6,8,6000000004,6348012095794095159,1.0,1,0,3,'c406','fan1','p1','2026-03-04 02:06:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(6,9,6000000004,6348012095794095159,1.0,0,0,3,'c407','fan2','p2','2026-03-04 02:07:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪');
INSERT INTO comments VALUES(6,10,6000000004,4655155751676640893,0.81818199999999996485,0,0,NULL,'c412','mimic','p2','2026-03-04 02:12:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪 QQ 123450002');
INSERT INTO comments VALUES(6,11,NULL,-4555415281005329311,NULL,0,0,NULL,'c413','helper','p3','2026-03-04 02:13:00','有问题可以发邮件给 help@example.com 找我');
INSERT INTO comments VALUES(7,1,NULL,-1768727715897595350,NULL,0,1,NULL,'c503','bot2','p3','2026-03-05 02:03:00','delta bravo charlie alfa foxtrot echo golf india hotel');
INSERT INTO comments VALUES(7,2,NULL,4452020760559638973,NULL,0,1,NULL,'c511','bot10','p1','2026-03-05 02:11:00','india foxtrot golf echo charlie delta bravo alfa hotel');
INSERT INTO comments VALUES(7,3,NULL,-3669327637167778184,NULL,0,1,NULL,'c518','bot17','p3','2026-03-05 02:18:00','foxtrot hotel delta alfa india charlie bravo golf echo');
INSERT INTO comments VALUES(7,4,NULL,-3937155398780609065,NULL,0,1,NULL,'c521','bot20','p1','2026-03-05 02:21:00','india hotel bravo echo alfa delta charlie golf foxtrot');
CREATE TABLE contacts (
	run_id INTEGER NOT NULL, 
	record BIGINT NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	value TEXT NOT NULL, 
	cluster_id INTEGER, 
	PRIMARY KEY (run_id, record, kind, value)
)
 WITHOUT ROWID

;
INSERT INTO contacts VALUES(5,13,'email','help@example.com',NULL);
INSERT INTO contacts VALUES(6,11,'email','help@example.com',NULL);
INSERT INTO contacts VALUES(2,1,'qq','123450001',2000000001);
INSERT INTO contacts VALUES(2,2,'qq','123450001',2000000001);
INSERT INTO contacts VALUES(2,3,'qq','123450001',2000000001);
INSERT INTO contacts VALUES(2,4,'wechat','daikuan_0001',2000000002);
INSERT INTO contacts VALUES(2,5,'wechat','daikuan_0001',2000000002);
INSERT INTO contacts VALUES(3,1,'qq','123450001',3000000001);
INSERT INTO contacts VALUES(3,2,'qq','123450001',3000000001);
INSERT INTO contacts VALUES(3,3,'qq','123450001',3000000001);
INSERT INTO contacts VALUES(3,4,'wechat','daikuan_0001',3000000002);
INSERT INTO contacts VALUES(3,5,'wechat','daikuan_0001',3000000002);
INSERT INTO contacts VALUES(4,1,'qq','123450001',4000000001);
INSERT INTO contacts VALUES(4,2,'qq','123450001',4000000001);
INSERT INTO contacts VALUES(4,3,'qq','123450001',4000000001);
INSERT INTO contacts VALUES(4,4,'wechat','daikuan_0001',4000000002);
INSERT INTO contacts VALUES(4,5,'wechat','daikuan_0001',4000000002);
INSERT INTO contacts VALUES(5,1,'qq','123450001',5000000001);
INSERT INTO contacts VALUES(5,2,'qq','123450001',5000000001);
INSERT INTO contacts VALUES(5,3,'qq','123450001',5000000001);
INSERT INTO contacts VALUES(5,10,'qq','123450002',5000000004);
INSERT INTO contacts VALUES(6,1,'qq','123450001',6000000001);
INSERT INTO contacts VALUES(6,2,'qq','123450001',6000000001);
INSERT INTO contacts VALUES(6,3,'qq','123450001',6000000001);
INSERT INTO contacts VALUES(6,10,'qq','123450002',6000000004);
CREATE TABLE judged_authors (
	verdict_id INTEGER NOT NULL, 
	author TEXT NOT NULL, 
	PRIMARY KEY (verdict_id, author)
)
 WITHOUT ROWID

;
INSERT INTO judged_authors VALUES(4,'shill1');
INSERT INTO judged_authors VALUES(4,'shill2');
CREATE TABLE judged_clusters (
	digest BIGINT NOT NULL, 
	verdict_id INTEGER NOT NULL, 
	PRIMARY KEY (digest, verdict_id)
);
INSERT INTO judged_clusters VALUES(-4160507656665401457,1);
INSERT INTO judged_clusters VALUES(7420790093348109735,2);
INSERT INTO judged_clusters VALUES(7388184345288929356,3);
INSERT INTO judged_clusters VALUES(8426807036359980233,4);
INSERT INTO judged_clusters VALUES(-1559300246715976790,5);
INSERT INTO judged_clusters VALUES(-1559300246715976790,6);
INSERT INTO judged_clusters VALUES(-5276985394144903775,7);
INSERT INTO judged_clusters VALUES(8227174069257339485,8);
INSERT INTO judged_clusters VALUES(8227174069257339485,9);
INSERT INTO judged_clusters VALUES(-659258310085371774,10);
INSERT INTO judged_clusters VALUES(141742247255730518,11);
CREATE TABLE judged_contacts (
	verdict_id INTEGER NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (verdict_id, kind, value)
);
INSERT INTO judged_contacts VALUES(2,'qq','123450001');
INSERT INTO judged_contacts VALUES(8,'wechat','daikuan_0001');
INSERT INTO judged_contacts VALUES(9,'wechat','daikuan_0001');
CREATE TABLE rejects (
	run_id INTEGER NOT NULL, 
	number BIGINT NOT NULL, 
	place TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	excerpt TEXT, 
	PRIMARY KEY (run_id, number)
);
INSERT INTO rejects VALUES(5,1,'line 17','The row should have 5 cells and has 7','c499,a,p1,2026-03-04 11:00:00,too,many,fields');
INSERT INTO rejects VALUES(6,1,'line 17','The row should have 5 cells and has 7','c499,a,p1,2026-03-04 11:00:00,too,many,fields');
CREATE TABLE runs (
	run_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	run_key TEXT NOT NULL, 
	day DATE NOT NULL, 
	dump TEXT NOT NULL, 
	settings TEXT NOT NULL, 
	version TEXT NOT NULL, 
	loaded_at DATETIME DEFAULT CURRENT_TIMESTAMP NOT NULL, 
	published_at DATETIME, 
	verdicts_seen TEXT NOT NULL, 
	clusters BIGINT NOT NULL, 
	flagged BIGINT NOT NULL, 
	bad_bytes BIGINT NOT NULL, 
	records BIGINT NOT NULL, 
	clustered BIGINT NOT NULL, 
	alone BIGINT NOT NULL, 
	set_aside BIGINT NOT NULL, 
	blank BIGINT NOT NULL, 
	repeated BIGINT NOT NULL, 
	rejected BIGINT NOT NULL, 
	UNIQUE (run_key)
);
INSERT INTO runs VALUES(2,'d44756f51897633413ec91a24e7b8d76','2026-03-02','/tmp/dumps/day2.csv','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":2,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-02","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":true}','0.1.0','2027-01-07 10:36:36','2027-01-07 10:36:36','2fbc593564db792e',9,3,0,23,21,2,0,0,0,0);
INSERT INTO runs VALUES(3,'d8750376e364e8f7489ac03d3efe1242','2026-03-03','/tmp/dumps/day3.csv','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":2,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-03","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":true}','0.1.0','2027-01-07 10:36:37','2027-01-07 10:36:38','74d1984dcb50d29f',11,7,0,34,32,2,0,0,0,0);
INSERT INTO runs VALUES(4,'e46ae0d7b44870db1bb09b75c320f8d5','2026-03-03','/tmp/dumps/day3.csv','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":3,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-03","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":true}','0.1.0','2027-01-07 10:36:38','2027-01-07 10:36:38','74d1984dcb50d29f',7,6,0,34,24,10,0,0,0,0);
INSERT INTO runs VALUES(5,'ceadb2d939b0f94fd2a26393d68cc772','2026-03-04','/tmp/dumps/day4.csv','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":2,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-04","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":true}','0.1.0','2027-01-07 10:36:38','2027-01-07 10:36:38','74d1984dcb50d29f',5,3,0,16,12,3,0,0,0,1);
INSERT INTO runs VALUES(6,'2eedf129d9d0ba98bc33af8944eddac2','2026-03-04','/tmp/dumps/day4.csv','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":3,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-04","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":false}','0.1.0','2027-01-07 10:36:39',NULL,'74d1984dcb50d29f',4,3,0,16,10,5,0,0,0,1);
INSERT INTO runs VALUES(7,'94e99321cee6d3b148b095a2be08ade6','2026-03-05','/tmp/dumps/day5.csv','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10,"split_size":100000,"grouping":"tight","merge":"exact","min_size":2,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-05","phrases":[],"ignore_phrases":[],"allow_texts":[],"allow_authors":[],"allow_domains":[],"publish":true}','0.1.0','2027-01-07 10:36:40','2027-01-07 10:36:40','74d1984dcb50d29f',0,0,0,24,0,20,4,0,0,0);
CREATE TABLE timings (
	run_id INTEGER NOT NULL, 
	step INTEGER NOT NULL, 
	stage TEXT NOT NULL, 
	machine TEXT NOT NULL, 
	seconds DOUBLE NOT NULL, 
	cpu_seconds DOUBLE NOT NULL, 
	transfer_seconds DOUBLE NOT NULL, 
	note TEXT, 
	PRIMARY KEY (run_id, step)
);
INSERT INTO timings VALUES(2,1,'split','vm',0.040166974999920057598,0.024477672999999811054,0.0,NULL);
INSERT INTO timings VALUES(2,2,'prepare','vm',0.097331683999982487875,0.096797389000000233494,0.0,NULL);
INSERT INTO timings VALUES(2,3,'exchange','vm',0.0014294859997789899352,0.0014297869999997381285,0.0,NULL);
INSERT INTO timings VALUES(2,4,'link','vm',0.012247975999798654811,0.013172022000000005448,0.0,NULL);
INSERT INTO timings VALUES(2,5,'merge','vm',0.17693459400015854043,0.21486085700000012721,0.0,NULL);
INSERT INTO timings VALUES(3,1,'split','vm',0.051290293999954883474,0.025213315000000235954,0.0,NULL);
INSERT INTO timings VALUES(3,2,'prepare','vm',0.083035924999876442598,0.065545082000000309818,0.0,NULL);
INSERT INTO timings VALUES(3,3,'exchange','vm',0.0011309369997434259857,0.0011310870000000861068,0.0,NULL);
INSERT INTO timings VALUES(3,4,'link','vm',0.070898305999889998929,0.017399267000000051552,0.0,NULL);
INSERT INTO timings VALUES(3,5,'merge','vm',0.20037054100021123304,0.18065988099999996663,0.0,NULL);
INSERT INTO timings VALUES(4,1,'split','vm',0.022374159999799303477,0.02316570300000009297,0.0,NULL);
INSERT INTO timings VALUES(4,2,'prepare','vm',0.075528743999711878132,0.075386503999999909808,0.0,NULL);
INSERT INTO timings VALUES(4,3,'exchange','vm',0.0014452949999395059421,0.0014449650000001312832,0.0,NULL);
INSERT INTO timings VALUES(4,4,'link','vm',0.01211362300000473624,0.012002815999999860707,0.0,NULL);
INSERT INTO timings VALUES(4,5,'merge','vm',0.24546468700009427266,0.18203756799999970539,0.0,NULL);
INSERT INTO timings VALUES(5,1,'split','vm',0.049541871000201354036,0.024204298999999984687,0.0,NULL);
INSERT INTO timings VALUES(5,2,'prepare','vm',0.18905539199977283715,0.090347677999999653764,0.0,NULL);
INSERT INTO timings VALUES(5,3,'exchange','vm',0.0010556960000940307509,0.0010557259999997015142,0.0,NULL);
INSERT INTO timings VALUES(5,4,'link','vm',0.037042204000044876011,0.011524743999999920163,0.0,NULL);
INSERT INTO timings VALUES(5,5,'merge','vm',0.20208708300015132408,0.16412721100000027263,0.0,NULL);
INSERT INTO timings VALUES(6,1,'split','vm',0.055670223000106489052,0.02339089799999971575,0.0,NULL);
INSERT INTO timings VALUES(6,2,'prepare','vm',0.17263610700001663644,0.078413062000000088858,0.0,NULL);
INSERT INTO timings VALUES(6,3,'exchange','vm',0.0045707250001214561052,0.0015710709999998684338,0.0,NULL);
INSERT INTO timings VALUES(6,4,'link','vm',0.05536311800005933037,0.013543931000000064557,0.0,NULL);
INSERT INTO timings VALUES(6,5,'merge','vm',0.22886230099993554176,0.15307450199999994566,0.0,NULL);
INSERT INTO timings VALUES(7,1,'split','vm',0.035401002999606134835,0.020551450000000137663,0.0,NULL);
INSERT INTO timings VALUES(7,2,'prepare','vm',0.065505723000114812748,0.031569027999999832445,0.0,NULL);
INSERT INTO timings VALUES(7,3,'exchange','vm',0.0011579580000216083135,0.0011584789999998790221,0.0,NULL);
INSERT INTO timings VALUES(7,4,'link','vm',0.051403817000391427427,0.015615310000000270918,0.0,NULL);
INSERT INTO timings VALUES(7,5,'merge','vm',0.3712317760000587441,0.18035098200000021506,0.0,NULL);
CREATE TABLE topic_comments (
	run_id INTEGER NOT NULL, 
	comment_id TEXT NOT NULL, 
	record BIGINT NOT NULL, 
	topic_id INTEGER NOT NULL, 
	PRIMARY KEY (run_id, comment_id, record)
)
 WITHOUT ROWID

;
INSERT INTO topic_comments VALUES(1,'c301',1,1000000001);
INSERT INTO topic_comments VALUES(1,'c302',2,1000000001);
INSERT INTO topic_comments VALUES(1,'c303',3,1000000001);
INSERT INTO topic_comments VALUES(1,'c304',4,1000000001);
INSERT INTO topic_comments VALUES(1,'c305',5,1000000001);
INSERT INTO topic_comments VALUES(1,'c306',6,1000000003);
INSERT INTO topic_comments VALUES(1,'c307',7,1000000003);
INSERT INTO topic_comments VALUES(1,'c308',8,1000000001);
INSERT INTO topic_comments VALUES(1,'c309',9,1000000001);
INSERT INTO topic_comments VALUES(1,'c310',10,1000000001);
INSERT INTO topic_comments VALUES(1,'c311',11,1000000001);
INSERT INTO topic_comments VALUES(1,'c312',12,1000000001);
INSERT INTO topic_comments VALUES(1,'c313',13,1000000001);
INSERT INTO topic_comments VALUES(1,'c314',14,1000000001);
INSERT INTO topic_comments VALUES(1,'c315',15,1000000001);
INSERT INTO topic_comments VALUES(1,'c316',16,1000000002);
INSERT INTO topic_comments VALUES(1,'c317',17,1000000002);
INSERT INTO topic_comments VALUES(1,'c318',18,1000000002);
INSERT INTO topic_comments VALUES(1,'c319',19,1000000002);
INSERT INTO topic_comments VALUES(1,'c320',20,1000000002);
INSERT INTO topic_comments VALUES(1,'c321',21,1000000002);
INSERT INTO topic_comments VALUES(1,'c322',22,1000000001);
INSERT INTO topic_comments VALUES(1,'c323',23,1000000001);
INSERT INTO topic_comments VALUES(1,'c324',24,1000000001);
INSERT INTO topic_comments VALUES(1,'c325',25,1000000001);
INSERT INTO topic_comments VALUES(1,'c326',26,1000000001);
INSERT INTO topic_comments VALUES(1,'c327',27,1000000001);
INSERT INTO topic_comments VALUES(1,'c328',28,1000000001);
INSERT INTO topic_comments VALUES(1,'c329',29,1000000001);
INSERT INTO topic_comments VALUES(1,'c330',30,1000000001);
INSERT INTO topic_comments VALUES(1,'c331',31,1000000001);
INSERT INTO topic_comments VALUES(1,'c332',32,1000000001);
INSERT INTO topic_comments VALUES(1,'c333',33,1000000001);
INSERT INTO topic_comments VALUES(1,'c334',34,1000000001);
CREATE TABLE topic_runs (
	run_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	run_key TEXT NOT NULL, 
	day DATE NOT NULL, 
	dump TEXT NOT NULL, 
	settings TEXT NOT NULL, 
	loaded_at DATETIME DEFAULT CURRENT_TIMESTAMP NOT NULL, 
	comments BIGINT NOT NULL, 
	rounds INTEGER NOT NULL, 
	converged BOOLEAN NOT NULL, 
	UNIQUE (run_key)
);
INSERT INTO topic_runs VALUES(1,'b652a900f212eb85054ad5e91705284d','2026-03-03','/tmp/dumps/day3.csv','{"stop_words":[],"user_words":[],"split_size":100000,"encoding":null,"text_column":null,"id_column":null,"author_column":null,"post_column":null,"time_column":null,"timezone":"Asia/Shanghai","day":"2026-03-03","k":3,"seed":0,"min_words":3,"t1":0.8817948555894177,"t2":0.839804624370874,"t3":0.9966756813212279,"t4":0.9492149345916455,"weighted":true,"max_rounds":20,"tolerance":0.0003}','2027-01-07 10:36:42',34,2,1);
CREATE TABLE topics (
	topic_id INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	size INTEGER NOT NULL, 
	variants INTEGER NOT NULL, 
	keywords TEXT NOT NULL, 
	sample_text TEXT NOT NULL, 
	samples TEXT NOT NULL, 
	PRIMARY KEY (topic_id)
);
INSERT INTO topics VALUES(1000000001,1,26,11,'各类 country every factory free prices replica shipping watches 一只','出售各类游戏账号装备金币价格全网最低安全可靠秒发货','["出售各类游戏账号装备金币价格全网最低安全可靠秒发货", "本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001", "今天的比赛真精彩守门员扑出了两个点球", "两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪", "快来看看我的主页每天都有惊喜等着你😀"]');
INSERT INTO topics VALUES(1000000002,1,6,4,'alfa bravo charlie delta echo foxtrot golf hotel india juliett','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa','["alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa"]');
INSERT INTO topics VALUES(1000000003,1,2,1,'好评 现 返','好评返现','["好评返现"]');
CREATE TABLE current_runs (
	day DATE NOT NULL, 
	run_id INTEGER NOT NULL, 
	PRIMARY KEY (day), 
	FOREIGN KEY(run_id) REFERENCES runs (run_id), 
	UNIQUE (run_id)
);
INSERT INTO current_runs VALUES('2026-03-02',2);
INSERT INTO current_runs VALUES('2026-03-03',3);
INSERT INTO current_runs VALUES('2026-03-04',5);
INSERT INTO current_runs VALUES('2026-03-05',7);
CREATE TABLE current_topic_runs (
	day DATE NOT NULL, 
	run_id INTEGER NOT NULL, 
	PRIMARY KEY (day), 
	FOREIGN KEY(run_id) REFERENCES topic_runs (run_id), 
	UNIQUE (run_id)
);
INSERT INTO current_topic_runs VALUES('2026-03-03',1);
CREATE TABLE verdicts (
	verdict_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign_id INTEGER, 
	cluster_id INTEGER, 
	author TEXT, 
	verdict TEXT NOT NULL, 
	moderator TEXT, 
	note TEXT, 
	judged_at DATETIME DEFAULT CURRENT_TIMESTAMP NOT NULL, 
	undone_at DATETIME, 
	undone_by TEXT, 
	sealed BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT spam_ok_or_none CHECK (verdict IN ('spam', 'ok', 'none')), 
	CONSTRAINT campaign_or_author CHECK ((campaign_id IS NULL) <> (author IS NULL)), 
	FOREIGN KEY(campaign_id) REFERENCES campaigns (campaign_id)
);
INSERT INTO verdicts VALUES(1,1,1000000001,NULL,'spam','moderator1','on a pruned day','2027-01-07 10:36:36',NULL,NULL,1);
INSERT INTO verdicts VALUES(2,2,2000000001,NULL,'spam','moderator1','spam','2027-01-07 10:36:36',NULL,NULL,1);
INSERT INTO verdicts VALUES(3,8,2000000007,NULL,'ok','moderator1','ok','2027-01-07 10:36:36',NULL,NULL,1);
INSERT INTO verdicts VALUES(4,9,2000000008,NULL,'spam','moderator1','short text','2027-01-07 10:36:36',NULL,NULL,1);
INSERT INTO verdicts VALUES(5,4,2000000003,NULL,'spam','moderator1','withdrawn','2027-01-07 10:36:36',NULL,NULL,1);
INSERT INTO verdicts VALUES(6,4,2000000003,NULL,'none','moderator1','none','2027-01-07 10:36:37',NULL,NULL,1);
INSERT INTO verdicts VALUES(7,10,2000000009,NULL,'spam','moderator1','undone','2027-01-07 10:36:37','2027-01-07 10:36:37','moderator2',1);
INSERT INTO verdicts VALUES(8,3,2000000002,NULL,'ok','moderator1','superseded','2027-01-07 10:36:37',NULL,NULL,1);
INSERT INTO verdicts VALUES(9,3,2000000002,NULL,'spam','moderator1','supersedes','2027-01-07 10:36:37',NULL,NULL,1);
INSERT INTO verdicts VALUES(10,6,2000000005,NULL,'spam','moderator1','family','2027-01-07 10:36:37',NULL,NULL,1);
INSERT INTO verdicts VALUES(11,7,2000000006,NULL,'spam','moderator1','family','2027-01-07 10:36:37',NULL,NULL,1);
INSERT INTO verdicts VALUES(12,NULL,NULL,'flooder','spam','moderator2','account','2027-01-07 10:36:38',NULL,NULL,1);
INSERT INTO verdicts VALUES(13,12,NULL,NULL,'spam','moderator2','by SQL','2027-01-07 10:36:42',NULL,NULL,0);
CREATE TABLE judged_texts (
	verdict_id INTEGER NOT NULL, 
	day DATE NOT NULL, 
	is_short BOOLEAN NOT NULL, 
	text TEXT NOT NULL, 
	settings TEXT NOT NULL, 
	PRIMARY KEY (verdict_id), 
	FOREIGN KEY(verdict_id) REFERENCES verdicts (verdict_id)
);
INSERT INTO judged_texts VALUES(1,'2026-03-01',0,'线上真人娱乐城注册就送彩金提款秒到账信誉第一','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
INSERT INTO judged_texts VALUES(2,'2026-03-02',0,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
INSERT INTO judged_texts VALUES(3,'2026-03-02',0,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
INSERT INTO judged_texts VALUES(4,'2026-03-02',1,'好评返现','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
INSERT INTO judged_texts VALUES(5,'2026-03-02',0,'招聘网络兼职打字员在家就能做工资日结时间自由多劳多得','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
INSERT INTO judged_texts VALUES(6,'2026-03-02',0,'招聘网络兼职打字员在家就能做工资日结时间自由多劳多得','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
INSERT INTO judged_texts VALUES(7,'2026-03-02',0,'春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
INSERT INTO judged_texts VALUES(8,'2026-03-02',0,'无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
INSERT INTO judged_texts VALUES(9,'2026-03-02',0,'无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
INSERT INTO judged_texts VALUES(10,'2026-03-02',0,'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
INSERT INTO judged_texts VALUES(11,'2026-03-02',0,'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two','{"stop_words":[],"user_words":[],"threshold":0.5,"measure":"both","min_length":10}');
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES('clusters','ix_clusters_score','37 7 2 2');
INSERT INTO sqlite_stat1 VALUES('clusters','ix_clusters_family','37 1');
INSERT INTO sqlite_stat1 VALUES('clusters','ix_clusters_campaign','37 3');
INSERT INTO sqlite_stat1 VALUES('comments','ix_comments_cluster','107 3');
INSERT INTO sqlite_stat1 VALUES('comments','comments','107 16 1');
INSERT INTO sqlite_stat1 VALUES('contacts','ix_contacts_value','25 5 3');
INSERT INTO sqlite_stat1 VALUES('contacts','ix_contacts_cluster','25 3');
INSERT INTO sqlite_stat1 VALUES('contacts','contacts','25 5 1 1 1');
INSERT INTO sqlite_stat1 VALUES('topic_comments','topic_comments','34 34 1 1');
INSERT INTO sqlite_stat1 VALUES('current_runs','sqlite_autoindex_current_runs_2','6 1');
INSERT INTO sqlite_stat1 VALUES('current_runs','sqlite_autoindex_current_runs_1','6 1');
INSERT INTO sqlite_stat1 VALUES('current_topic_runs','sqlite_autoindex_current_topic_runs_2','1 1');
INSERT INTO sqlite_stat1 VALUES('current_topic_runs','sqlite_autoindex_current_topic_runs_1','1 1');
ANALYZE sqlite_schema;
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',8);
INSERT INTO sqlite_sequence VALUES('verdicts',13);
INSERT INTO sqlite_sequence VALUES('topic_runs',1);
CREATE INDEX ix_clusters_campaign ON clusters (campaign_id);
CREATE INDEX ix_clusters_family ON clusters (family_id);
CREATE INDEX ix_clusters_score ON clusters (run_id, score, size);
CREATE INDEX ix_comments_cluster ON comments (cluster_id);
CREATE INDEX ix_contacts_cluster ON contacts (cluster_id);
CREATE INDEX ix_contacts_value ON contacts (run_id, value);
CREATE INDEX ix_topics_run ON topics (run_id);
CREATE INDEX ix_verdicts_author ON verdicts (author);
CREATE INDEX ix_verdicts_campaign ON verdicts (campaign_id);
CREATE INDEX ix_verdicts_sealed ON verdicts (sealed);
CREATE VIEW campaign_verdicts AS SELECT verdicts.verdict_id, verdicts.campaign_id, verdicts.verdict, verdicts.moderator, verdicts.note, verdicts.judged_at 
FROM verdicts 
WHERE verdicts.campaign_id IS NOT NULL AND coalesce(verdicts.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = verdicts.campaign_id AND later.verdict_id > verdicts.verdict_id AND later.undone_at IS NULL AND later.verdict != verdicts.verdict)), 0) = 1;
CREATE VIEW account_verdicts AS SELECT verdicts.verdict_id, verdicts.author, verdicts.verdict, verdicts.moderator, verdicts.note, verdicts.judged_at 
FROM verdicts 
WHERE verdicts.author IS NOT NULL AND coalesce(verdicts.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.author = verdicts.author AND later.verdict_id > verdicts.verdict_id AND later.undone_at IS NULL)), 0) = 1;
CREATE VIEW moderation_queue AS SELECT current_runs.day, clusters.cluster_id, clusters.campaign_id, clusters.family_id, clusters.score, clusters.reasons, CASE WHEN (pending.verdict != 'none') THEN pending.verdict WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict END AS verdict, CASE WHEN (pending.verdict != 'none') THEN 'direct' WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN 'direct' WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN 'inherited' END AS verdict_source, CASE WHEN (pending.verdict != 'none') THEN pending.verdict_id WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict_id WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict_id END AS verdict_id, coalesce(CASE WHEN (pending.verdict != 'none') THEN 0 WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN 0 WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN clusters.uncovered END, clusters.size) AS uncovered, clusters.size, clusters.variants, clusters.authors, clusters.posts, clusters.sample_text, clusters.keywords, clusters.evidence, current_runs.run_id 
FROM current_runs JOIN clusters ON clusters.run_id = current_runs.run_id LEFT OUTER JOIN verdicts AS pending ON pending.campaign_id = clusters.campaign_id AND pending.sealed = 0 AND coalesce(pending.verdict_id = (SELECT max(verdicts.verdict_id) AS max_1 
FROM verdicts 
WHERE verdicts.campaign_id = clusters.campaign_id AND coalesce(verdicts.sealed = 0 AND (EXISTS (SELECT * 
FROM clusters AS seen 
WHERE seen.cluster_id = coalesce((SELECT own.cluster_id 
FROM clusters AS own 
WHERE own.campaign_id = verdicts.campaign_id AND own.cluster_id = verdicts.cluster_id), (SELECT own.cluster_id 
FROM clusters AS own LEFT OUTER JOIN current_runs ON current_runs.run_id = own.run_id 
WHERE own.campaign_id = verdicts.campaign_id ORDER BY current_runs.day IS NULL, current_runs.day DESC, own.run_id DESC
 LIMIT 1 OFFSET 0)) AND (clusters.digest = seen.digest OR clusters.wording = seen.wording AND (verdicts.verdict = 'none' OR verdicts.verdict = 'spam' AND seen.is_short = 0 OR verdicts.verdict = 'ok' AND (clusters.contacts IS NULL OR clusters.contacts = seen.contacts))))), 0) = 1 AND verdicts.campaign_id IS NOT NULL AND coalesce(verdicts.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = verdicts.campaign_id AND later.verdict_id > verdicts.verdict_id AND later.undone_at IS NULL AND later.verdict != verdicts.verdict)), 0) = 1), 0) = 1 LEFT OUTER JOIN verdicts AS direct ON direct.verdict_id = clusters.direct_verdict_id AND direct.campaign_id IS NOT NULL AND coalesce(direct.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = direct.campaign_id AND later.verdict_id > direct.verdict_id AND later.undone_at IS NULL AND later.verdict != direct.verdict)), 0) = 1 LEFT OUTER JOIN verdicts AS inherited ON inherited.verdict_id = clusters.verdict_id AND inherited.campaign_id IS NOT NULL AND coalesce(inherited.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = inherited.campaign_id AND later.verdict_id > inherited.verdict_id AND later.undone_at IS NULL AND later.verdict != inherited.verdict)), 0) = 1;
CREATE VIEW clustered_comments AS SELECT current_runs.day, clusters.cluster_id, clusters.campaign_id, clusters.family_id, clusters.score, comments.similarity, comments.is_representative, comments.variant, comments.comment_id, comments.author, comments.post, comments.posted_at, comments.text, CASE WHEN (account.verdict != 'none') THEN account.verdict WHEN (pending.verdict != 'none') THEN pending.verdict WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict END AS verdict, CASE WHEN (account.verdict != 'none') THEN 'account' WHEN (pending.verdict != 'none') THEN 'direct' WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN 'direct' WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN 'inherited' END AS verdict_source, CASE WHEN (account.verdict != 'none') THEN account.verdict_id WHEN (pending.verdict != 'none') THEN pending.verdict_id WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict_id WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict_id END AS verdict_id, current_runs.run_id, comments.record 
FROM current_runs JOIN clusters ON clusters.run_id = current_runs.run_id LEFT OUTER JOIN verdicts AS pending ON pending.campaign_id = clusters.campaign_id AND pending.sealed = 0 AND coalesce(pending.verdict_id = (SELECT max(verdicts.verdict_id) AS max_1 
FROM verdicts 
WHERE verdicts.campaign_id = clusters.campaign_id AND coalesce(verdicts.sealed = 0 AND (EXISTS (SELECT * 
FROM clusters AS seen 
WHERE seen.cluster_id = coalesce((SELECT own.cluster_id 
FROM clusters AS own 
WHERE own.campaign_id = verdicts.campaign_id AND own.cluster_id = verdicts.cluster_id), (SELECT own.cluster_id 
FROM clusters AS own LEFT OUTER JOIN current_runs ON current_runs.run_id = own.run_id 
WHERE own.campaign_id = verdicts.campaign_id ORDER BY current_runs.day IS NULL, current_runs.day DESC, own.run_id DESC
 LIMIT 1 OFFSET 0)) AND (clusters.digest = seen.digest OR clusters.wording = seen.wording AND (verdicts.verdict = 'none' OR verdicts.verdict = 'spam' AND seen.is_short = 0 OR verdicts.verdict = 'ok' AND (clusters.contacts IS NULL OR clusters.contacts = seen.contacts))))), 0) = 1 AND verdicts.campaign_id IS NOT NULL AND coalesce(verdicts.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = verdicts.campaign_id AND later.verdict_id > verdicts.verdict_id AND later.undone_at IS NULL AND later.verdict != verdicts.verdict)), 0) = 1), 0) = 1 LEFT OUTER JOIN verdicts AS direct ON direct.verdict_id = clusters.direct_verdict_id AND direct.campaign_id IS NOT NULL AND coalesce(direct.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = direct.campaign_id AND later.verdict_id > direct.verdict_id AND later.undone_at IS NULL AND later.verdict != direct.verdict)), 0) = 1 JOIN comments ON comments.cluster_id = clusters.cluster_id AND comments.run_id = current_runs.run_id LEFT OUTER JOIN verdicts AS inherited ON inherited.verdict_id = comments.verdict_id AND inherited.campaign_id IS NOT NULL AND coalesce(inherited.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = inherited.campaign_id AND later.verdict_id > inherited.verdict_id AND later.undone_at IS NULL AND later.verdict != inherited.verdict)), 0) = 1 LEFT OUTER JOIN verdicts AS account ON account.author = comments.author AND account.author IS NOT NULL AND coalesce(account.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.author = account.author AND later.verdict_id > account.verdict_id AND later.undone_at IS NULL)), 0) = 1;
CREATE VIEW run_clusters AS SELECT runs.day, clusters.cluster_id, clusters.campaign_id, clusters.family_id, clusters.score, clusters.reasons, CASE WHEN (pending.verdict != 'none') THEN pending.verdict WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict END AS verdict, CASE WHEN (pending.verdict != 'none') THEN 'direct' WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN 'direct' WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN 'inherited' END AS verdict_source, CASE WHEN (pending.verdict != 'none') THEN pending.verdict_id WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict_id WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict_id END AS verdict_id, coalesce(CASE WHEN (pending.verdict != 'none') THEN 0 WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN 0 WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN clusters.uncovered END, clusters.size) AS uncovered, clusters.size, clusters.variants, clusters.authors, clusters.posts, clusters.sample_text, clusters.keywords, clusters.evidence, runs.run_id 
FROM runs JOIN clusters ON clusters.run_id = runs.run_id LEFT OUTER JOIN verdicts AS pending ON pending.campaign_id = clusters.campaign_id AND pending.sealed = 0 AND coalesce(pending.verdict_id = (SELECT max(verdicts.verdict_id) AS max_1 
FROM verdicts 
WHERE verdicts.campaign_id = clusters.campaign_id AND coalesce(verdicts.sealed = 0 AND (EXISTS (SELECT * 
FROM clusters AS seen 
WHERE seen.cluster_id = coalesce((SELECT own.cluster_id 
FROM clusters AS own 
WHERE own.campaign_id = verdicts.campaign_id AND own.cluster_id = verdicts.cluster_id), (SELECT own.cluster_id 
FROM clusters AS own LEFT OUTER JOIN current_runs ON current_runs.run_id = own.run_id 
WHERE own.campaign_id = verdicts.campaign_id ORDER BY current_runs.day IS NULL, current_runs.day DESC, own.run_id DESC
 LIMIT 1 OFFSET 0)) AND (clusters.digest = seen.digest OR clusters.wording = seen.wording AND (verdicts.verdict = 'none' OR verdicts.verdict = 'spam' AND seen.is_short = 0 OR verdicts.verdict = 'ok' AND (clusters.contacts IS NULL OR clusters.contacts = seen.contacts))))), 0) = 1 AND verdicts.campaign_id IS NOT NULL AND coalesce(verdicts.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = verdicts.campaign_id AND later.verdict_id > verdicts.verdict_id AND later.undone_at IS NULL AND later.verdict != verdicts.verdict)), 0) = 1), 0) = 1 LEFT OUTER JOIN verdicts AS direct ON direct.verdict_id = clusters.direct_verdict_id AND direct.campaign_id IS NOT NULL AND coalesce(direct.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = direct.campaign_id AND later.verdict_id > direct.verdict_id AND later.undone_at IS NULL AND later.verdict != direct.verdict)), 0) = 1 LEFT OUTER JOIN verdicts AS inherited ON inherited.verdict_id = clusters.verdict_id AND inherited.campaign_id IS NOT NULL AND coalesce(inherited.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = inherited.campaign_id AND later.verdict_id > inherited.verdict_id AND later.undone_at IS NULL AND later.verdict != inherited.verdict)), 0) = 1;
CREATE VIEW run_comments AS SELECT runs.day, clusters.cluster_id, clusters.campaign_id, clusters.family_id, clusters.score, comments.similarity, comments.is_representative, comments.variant, comments.comment_id, comments.author, comments.post, comments.posted_at, comments.text, CASE WHEN (account.verdict != 'none') THEN account.verdict WHEN (pending.verdict != 'none') THEN pending.verdict WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict END AS verdict, CASE WHEN (account.verdict != 'none') THEN 'account' WHEN (pending.verdict != 'none') THEN 'direct' WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN 'direct' WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN 'inherited' END AS verdict_source, CASE WHEN (account.verdict != 'none') THEN account.verdict_id WHEN (pending.verdict != 'none') THEN pending.verdict_id WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict_id WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict_id END AS verdict_id, runs.run_id, comments.record 
FROM runs JOIN clusters ON clusters.run_id = runs.run_id LEFT OUTER JOIN verdicts AS pending ON pending.campaign_id = clusters.campaign_id AND pending.sealed = 0 AND coalesce(pending.verdict_id = (SELECT max(verdicts.verdict_id) AS max_1 
FROM verdicts 
WHERE verdicts.campaign_id = clusters.campaign_id AND coalesce(verdicts.sealed = 0 AND (EXISTS (SELECT * 
FROM clusters AS seen 
WHERE seen.cluster_id = coalesce((SELECT own.cluster_id 
FROM clusters AS own 
WHERE own.campaign_id = verdicts.campaign_id AND own.cluster_id = verdicts.cluster_id), (SELECT own.cluster_id 
FROM clusters AS own LEFT OUTER JOIN current_runs ON current_runs.run_id = own.run_id 
WHERE own.campaign_id = verdicts.campaign_id ORDER BY current_runs.day IS NULL, current_runs.day DESC, own.run_id DESC
 LIMIT 1 OFFSET 0)) AND (clusters.digest = seen.digest OR clusters.wording = seen.wording AND (verdicts.verdict = 'none' OR verdicts.verdict = 'spam' AND seen.is_short = 0 OR verdicts.verdict = 'ok' AND (clusters.contacts IS NULL OR clusters.contacts = seen.contacts))))), 0) = 1 AND verdicts.campaign_id IS NOT NULL AND coalesce(verdicts.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = verdicts.campaign_id AND later.verdict_id > verdicts.verdict_id AND later.undone_at IS NULL AND later.verdict != verdicts.verdict)), 0) = 1), 0) = 1 LEFT OUTER JOIN verdicts AS direct ON direct.verdict_id = clusters.direct_verdict_id AND direct.campaign_id IS NOT NULL AND coalesce(direct.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = direct.campaign_id AND later.verdict_id > direct.verdict_id AND later.undone_at IS NULL AND later.verdict != direct.verdict)), 0) = 1 JOIN comments ON comments.cluster_id = clusters.cluster_id AND comments.run_id = runs.run_id LEFT OUTER JOIN verdicts AS inherited ON inherited.verdict_id = comments.verdict_id AND inherited.campaign_id IS NOT NULL AND coalesce(inherited.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = inherited.campaign_id AND later.verdict_id > inherited.verdict_id AND later.undone_at IS NULL AND later.verdict != inherited.verdict)), 0) = 1 LEFT OUTER JOIN verdicts AS account ON account.author = comments.author AND account.author IS NOT NULL AND coalesce(account.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.author = account.author AND later.verdict_id > account.verdict_id AND later.undone_at IS NULL)), 0) = 1;
CREATE VIEW stored_comments AS SELECT current_runs.day, comments.cluster_id, clusters.campaign_id, clusters.family_id, clusters.score, comments.similarity, comments.is_representative, comments.comment_id, comments.author, comments.post, comments.posted_at, comments.text, CASE WHEN (account.verdict != 'none') THEN account.verdict WHEN (pending.verdict != 'none') THEN pending.verdict WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict END AS verdict, CASE WHEN (account.verdict != 'none') THEN 'account' WHEN (pending.verdict != 'none') THEN 'direct' WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN 'direct' WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN 'inherited' END AS verdict_source, CASE WHEN (account.verdict != 'none') THEN account.verdict_id WHEN (pending.verdict != 'none') THEN pending.verdict_id WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict_id WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict_id END AS verdict_id, current_runs.run_id, comments.record 
FROM current_runs JOIN comments ON comments.run_id = current_runs.run_id LEFT OUTER JOIN clusters ON comments.cluster_id = clusters.cluster_id LEFT OUTER JOIN verdicts AS pending ON pending.campaign_id = clusters.campaign_id AND pending.sealed = 0 AND coalesce(pending.verdict_id = (SELECT max(verdicts.verdict_id) AS max_1 
FROM verdicts 
WHERE verdicts.campaign_id = clusters.campaign_id AND coalesce(verdicts.sealed = 0 AND (EXISTS (SELECT * 
FROM clusters AS seen 
WHERE seen.cluster_id = coalesce((SELECT own.cluster_id 
FROM clusters AS own 
WHERE own.campaign_id = verdicts.campaign_id AND own.cluster_id = verdicts.cluster_id), (SELECT own.cluster_id 
FROM clusters AS own LEFT OUTER JOIN current_runs ON current_runs.run_id = own.run_id 
WHERE own.campaign_id = verdicts.campaign_id ORDER BY current_runs.day IS NULL, current_runs.day DESC, own.run_id DESC
 LIMIT 1 OFFSET 0)) AND (clusters.digest = seen.digest OR clusters.wording = seen.wording AND (verdicts.verdict = 'none' OR verdicts.verdict = 'spam' AND seen.is_short = 0 OR verdicts.verdict = 'ok' AND (clusters.contacts IS NULL OR clusters.contacts = seen.contacts))))), 0) = 1 AND verdicts.campaign_id IS NOT NULL AND coalesce(verdicts.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = verdicts.campaign_id AND later.verdict_id > verdicts.verdict_id AND later.undone_at IS NULL AND later.verdict != verdicts.verdict)), 0) = 1), 0) = 1 LEFT OUTER JOIN verdicts AS direct ON direct.verdict_id = clusters.direct_verdict_id AND direct.campaign_id IS NOT NULL AND coalesce(direct.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = direct.campaign_id AND later.verdict_id > direct.verdict_id AND later.undone_at IS NULL AND later.verdict != direct.verdict)), 0) = 1 LEFT OUTER JOIN verdicts AS inherited ON inherited.verdict_id = comments.verdict_id AND inherited.campaign_id IS NOT NULL AND coalesce(inherited.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = inherited.campaign_id AND later.verdict_id > inherited.verdict_id AND later.undone_at IS NULL AND later.verdict != inherited.verdict)), 0) = 1 LEFT OUTER JOIN verdicts AS account ON account.author = comments.author AND account.author IS NOT NULL AND coalesce(account.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.author = account.author AND later.verdict_id > account.verdict_id AND later.undone_at IS NULL)), 0) = 1;
CREATE VIEW set_aside_comments AS SELECT current_runs.day, comments.comment_id, comments.author, comments.post, comments.posted_at, comments.text, CASE WHEN (account.verdict != 'none') THEN account.verdict WHEN (pending.verdict != 'none') THEN pending.verdict WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict END AS verdict, CASE WHEN (account.verdict != 'none') THEN 'account' WHEN (pending.verdict != 'none') THEN 'direct' WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN 'direct' WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN 'inherited' END AS verdict_source, CASE WHEN (account.verdict != 'none') THEN account.verdict_id WHEN (pending.verdict != 'none') THEN pending.verdict_id WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict_id WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict_id END AS verdict_id, current_runs.run_id, comments.record 
FROM current_runs JOIN runs ON runs.run_id = current_runs.run_id JOIN comments ON comments.run_id = runs.run_id LEFT OUTER JOIN clusters ON comments.cluster_id = clusters.cluster_id LEFT OUTER JOIN verdicts AS pending ON pending.campaign_id = clusters.campaign_id AND pending.sealed = 0 AND coalesce(pending.verdict_id = (SELECT max(verdicts.verdict_id) AS max_1 
FROM verdicts 
WHERE verdicts.campaign_id = clusters.campaign_id AND coalesce(verdicts.sealed = 0 AND (EXISTS (SELECT * 
FROM clusters AS seen 
WHERE seen.cluster_id = coalesce((SELECT own.cluster_id 
FROM clusters AS own 
WHERE own.campaign_id = verdicts.campaign_id AND own.cluster_id = verdicts.cluster_id), (SELECT own.cluster_id 
FROM clusters AS own LEFT OUTER JOIN current_runs ON current_runs.run_id = own.run_id 
WHERE own.campaign_id = verdicts.campaign_id ORDER BY current_runs.day IS NULL, current_runs.day DESC, own.run_id DESC
 LIMIT 1 OFFSET 0)) AND (clusters.digest = seen.digest OR clusters.wording = seen.wording AND (verdicts.verdict = 'none' OR verdicts.verdict = 'spam' AND seen.is_short = 0 OR verdicts.verdict = 'ok' AND (clusters.contacts IS NULL OR clusters.contacts = seen.contacts))))), 0) = 1 AND verdicts.campaign_id IS NOT NULL AND coalesce(verdicts.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = verdicts.campaign_id AND later.verdict_id > verdicts.verdict_id AND later.undone_at IS NULL AND later.verdict != verdicts.verdict)), 0) = 1), 0) = 1 LEFT OUTER JOIN verdicts AS direct ON direct.verdict_id = clusters.direct_verdict_id AND direct.campaign_id IS NOT NULL AND coalesce(direct.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = direct.campaign_id AND later.verdict_id > direct.verdict_id AND later.undone_at IS NULL AND later.verdict != direct.verdict)), 0) = 1 LEFT OUTER JOIN verdicts AS inherited ON inherited.verdict_id = comments.verdict_id AND inherited.campaign_id IS NOT NULL AND coalesce(inherited.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = inherited.campaign_id AND later.verdict_id > inherited.verdict_id AND later.undone_at IS NULL AND later.verdict != inherited.verdict)), 0) = 1 LEFT OUTER JOIN verdicts AS account ON account.author = comments.author AND account.author IS NOT NULL AND coalesce(account.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.author = account.author AND later.verdict_id > account.verdict_id AND later.undone_at IS NULL)), 0) = 1 
WHERE runs.set_aside > 0 AND comments.set_aside = 1;
CREATE VIEW comment_contacts AS SELECT current_runs.day, contacts.kind, contacts.value, contacts.cluster_id, comments.comment_id, comments.author, comments.post, comments.posted_at, comments.text, CASE WHEN (account.verdict != 'none') THEN account.verdict WHEN (pending.verdict != 'none') THEN pending.verdict WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict END AS verdict, CASE WHEN (account.verdict != 'none') THEN 'account' WHEN (pending.verdict != 'none') THEN 'direct' WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN 'direct' WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN 'inherited' END AS verdict_source, CASE WHEN (account.verdict != 'none') THEN account.verdict_id WHEN (pending.verdict != 'none') THEN pending.verdict_id WHEN (pending.verdict = 'none') THEN NULL WHEN (direct.verdict != 'none') THEN direct.verdict_id WHEN (direct.verdict = 'none') THEN NULL WHEN (inherited.verdict != 'none') THEN inherited.verdict_id END AS verdict_id, current_runs.run_id, comments.record 
FROM current_runs JOIN contacts ON contacts.run_id = current_runs.run_id JOIN comments ON comments.run_id = contacts.run_id AND comments.record = contacts.record LEFT OUTER JOIN clusters ON comments.cluster_id = clusters.cluster_id LEFT OUTER JOIN verdicts AS pending ON pending.campaign_id = clusters.campaign_id AND pending.sealed = 0 AND coalesce(pending.verdict_id = (SELECT max(verdicts.verdict_id) AS max_1 
FROM verdicts 
WHERE verdicts.campaign_id = clusters.campaign_id AND coalesce(verdicts.sealed = 0 AND (EXISTS (SELECT * 
FROM clusters AS seen 
WHERE seen.cluster_id = coalesce((SELECT own.cluster_id 
FROM clusters AS own 
WHERE own.campaign_id = verdicts.campaign_id AND own.cluster_id = verdicts.cluster_id), (SELECT own.cluster_id 
FROM clusters AS own LEFT OUTER JOIN current_runs ON current_runs.run_id = own.run_id 
WHERE own.campaign_id = verdicts.campaign_id ORDER BY current_runs.day IS NULL, current_runs.day DESC, own.run_id DESC
 LIMIT 1 OFFSET 0)) AND (clusters.digest = seen.digest OR clusters.wording = seen.wording AND (verdicts.verdict = 'none' OR verdicts.verdict = 'spam' AND seen.is_short = 0 OR verdicts.verdict = 'ok' AND (clusters.contacts IS NULL OR clusters.contacts = seen.contacts))))), 0) = 1 AND verdicts.campaign_id IS NOT NULL AND coalesce(verdicts.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = verdicts.campaign_id AND later.verdict_id > verdicts.verdict_id AND later.undone_at IS NULL AND later.verdict != verdicts.verdict)), 0) = 1), 0) = 1 LEFT OUTER JOIN verdicts AS direct ON direct.verdict_id = clusters.direct_verdict_id AND direct.campaign_id IS NOT NULL AND coalesce(direct.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = direct.campaign_id AND later.verdict_id > direct.verdict_id AND later.undone_at IS NULL AND later.verdict != direct.verdict)), 0) = 1 LEFT OUTER JOIN verdicts AS inherited ON inherited.verdict_id = comments.verdict_id AND inherited.campaign_id IS NOT NULL AND coalesce(inherited.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.campaign_id = inherited.campaign_id AND later.verdict_id > inherited.verdict_id AND later.undone_at IS NULL AND later.verdict != inherited.verdict)), 0) = 1 LEFT OUTER JOIN verdicts AS account ON account.author = comments.author AND account.author IS NOT NULL AND coalesce(account.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.author = account.author AND later.verdict_id > account.verdict_id AND later.undone_at IS NULL)), 0) = 1;
CREATE VIEW suspect_accounts AS SELECT current_runs.day, accounts.author, accounts.comments, accounts.clusters, accounts.score, accounts.reasons, accounts.evidence, nullif(account.verdict, 'none') AS verdict, current_runs.run_id 
FROM current_runs JOIN accounts ON accounts.run_id = current_runs.run_id LEFT OUTER JOIN verdicts AS account ON account.author = accounts.author AND account.author IS NOT NULL AND coalesce(account.undone_at IS NULL AND NOT (EXISTS (SELECT * 
FROM verdicts AS later 
WHERE later.author = account.author AND later.verdict_id > account.verdict_id AND later.undone_at IS NULL)), 0) = 1;
CREATE VIEW run_summary AS SELECT runs.run_id, runs.day, CASE WHEN (current_runs.run_id IS NOT NULL) THEN 'current' WHEN (runs.published_at IS NOT NULL) THEN 'replaced' ELSE 'trial' END AS status, runs.dump, runs.settings, runs.version, runs.loaded_at, runs.published_at, runs.clusters, runs.flagged, runs.bad_bytes, runs.records, runs.clustered, runs.alone, runs.set_aside, runs.blank, runs.repeated, runs.rejected 
FROM runs LEFT OUTER JOIN current_runs ON current_runs.run_id = runs.run_id;
CREATE VIEW run_timings AS SELECT runs.day, timings.run_id, timings.step, timings.stage, timings.machine, timings.seconds, timings.cpu_seconds, timings.transfer_seconds, timings.note 
FROM runs JOIN timings ON timings.run_id = runs.run_id;
CREATE VIEW rejected_rows AS SELECT current_runs.day, rejects.run_id, rejects.number, rejects.place, rejects.reason, rejects.excerpt 
FROM current_runs JOIN rejects ON rejects.run_id = current_runs.run_id;
CREATE VIEW topic_summary AS SELECT current_topic_runs.day, topics.topic_id, topics.size, topics.variants, topics.keywords, topics.sample_text, topics.samples, CASE WHEN (current_runs.day IS NOT NULL) THEN coalesce(spam.comments, 0) END AS flagged, CAST(CASE WHEN (current_runs.day IS NOT NULL) THEN coalesce(spam.comments, 0) END AS DOUBLE) / topics.size AS spam_share, current_topic_runs.run_id 
FROM current_topic_runs JOIN topics ON topics.run_id = current_topic_runs.run_id LEFT OUTER JOIN current_runs ON current_runs.day = current_topic_runs.day LEFT OUTER JOIN (SELECT flagged_comments.day AS day, flagged_comments.topic_id AS topic_id, count(*) AS comments 
FROM (SELECT queue.day AS day, (SELECT min(topic_comments.topic_id) AS min_1 
FROM topic_comments 
WHERE topic_comments.run_id = current_topic_runs.run_id AND topic_comments.comment_id = comments.comment_id) AS topic_id 
FROM (SELECT DISTINCT moderation_queue.day AS day, moderation_queue.run_id AS run_id, moderation_queue.cluster_id AS cluster_id 
FROM moderation_queue 
WHERE moderation_queue.verdict = 'spam' OR moderation_queue.verdict IS NULL AND moderation_queue.score >= 50) AS queue JOIN current_topic_runs ON current_topic_runs.day = queue.day JOIN comments ON comments.cluster_id = queue.cluster_id 
WHERE comments.run_id = queue.run_id) AS flagged_comments GROUP BY flagged_comments.day, flagged_comments.topic_id) AS spam ON spam.day = current_topic_runs.day AND topics.topic_id = spam.topic_id;
CREATE VIEW comment_topics AS SELECT current_topic_runs.day, topic_comments.comment_id, topic_comments.topic_id, topic_comments.record 
FROM current_topic_runs JOIN topic_comments ON topic_comments.run_id = current_topic_runs.run_id;
COMMIT;
